sources:
  - name: till
    meta: { connection: till }
    tables:
      - name: orders
        description: Every sale rung up in the shop.
  - name: crm
    schema: main
    meta: { connection: crm }
    tables:
      - name: customers
        description: Members of the loyalty scheme.
