bookshop:
  target: warehouse
  outputs:
    warehouse:
      type: duckdb
      path: data/warehouse.duckdb
      threads: 4
    till:
      type: sqlite
      schema: main
      schemas_and_paths: { main: data/till.db }
      read_only: true
    crm:
      type: duckdb
      path: data/crm.duckdb
      read_only: true
    reports:
      type: sqlite
      schema: main
      schemas_and_paths: { main: data/reports.db }
