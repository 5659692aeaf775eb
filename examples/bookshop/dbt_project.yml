name: bookshop
profile: bookshop

models:
  bookshop:
    +materialized: table
