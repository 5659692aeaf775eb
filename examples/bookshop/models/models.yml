models:
  - name: member_orders
    description: What gold and silver members have bought since July.
    columns:
      - name: id
        description: The receipt number.
        data_tests: [unique, not_null]
      - name: tier
        data_tests:
          - accepted_values:
              arguments: { values: [gold, silver] }
  - name: genre_sales
    description: Members' orders and revenue, by genre and tier.
  - name: best_sellers
    description: Genres by revenue, in a SQLite file for the shop's back office.
