# yaml-language-server: $schema=../../schemas/flow.schema.json
name: Page through a table into CSV
session: login.yaml
steps:
  - goto: /orders
  - set: {orders: []}
  - while: true
    max: 50
    steps:
      - extract:
          selector: "#orders tbody tr"
          all: true
          fields:
            order: td:nth-child(1)
            item: td:nth-child(2)
            total: {selector: "td:nth-child(5)", type: number}
            status: td:nth-child(6)
        as: found
      - set:
          orders: ${{ concat(vars.orders, vars.found) }}
      - if: not visible("#next-page")
        break:
      # Without `until`, a site that swaps its rows in place could be read twice.
      - click: "#next-page"
        until: vars.found[0].order not in texts("#orders td:nth-child(1)")
  - write: {path: orders.csv, rows: "${{ vars.orders }}"}
outputs:
  orders: ${{ len(vars.orders) }}
