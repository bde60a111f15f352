# yaml-language-server: $schema=../../schemas/flow.schema.json
#
# One order for each row of a table, none of them twice. With `rpa demo --serve` running:
#
#   rpa run examples/batch --rate 1/s    # press Ctrl-C, or kill it, at any moment
#   rpa run examples/batch --resume
#
# The order numbers end up in rpa-results/rows.csv.
name: Place this week's orders
base_url: http://127.0.0.1:8787
session: login.yaml
data: {file: orders.csv, key: our reference}
inputs:
  our_reference: {}
  item: {}
  quantity: {type: number, default: 1}
  express: {type: boolean, default: false}
steps:
  - if: inputs.quantity == 0
    skip: nothing to order
  - goto: /orders/new
  - fill: {label: Reference, value: "${{ inputs.our_reference }}"}
  - select: {label: Item, option: "${{ inputs.item }}"}
  - fill: {label: Quantity, value: "${{ inputs.quantity }}"}
  - if: inputs.express
    check: {label: Express}
  - click: {role: button, name: Place order}
    once: true
  - extract: {selector: "#flash", pattern: 'PO-\d+'}
    as: number
outputs:
  number: ${{ vars.number }}
