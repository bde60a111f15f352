# yaml-language-server: $schema=../schemas/flow.schema.json
name: Read every page of orders
tags: [orders]
session: shared/session.yaml
steps:
  - goto: /orders
  - set: {orders: [], more: true}
  - while: vars.more
    steps:
      - extract:
          selector: tbody tr
          all: true
          fields:
            number: td:nth-child(1)
            total: {selector: "td:nth-child(5)", type: number}
            status: td:nth-child(6)
        as: found
      - set:
          orders: ${{ concat(vars.orders, vars.found) }}
          more: ${{ visible("text=Next") }}
      - if: vars.more
        click: {role: link, name: Next}
  - assert: any(vars.orders, .number == "PO-1001")
outputs:
  orders: ${{ len(vars.orders) }}
  open: ${{ count(vars.orders, .status == "Open") }}
