# yaml-language-server: $schema=../schemas/flow.schema.json
name: Enter orders from a table
tags: [orders]
session: shared/session.yaml
data: {file: enter-orders.csv, key: reference}
inputs:
  reference: {description: The buyer's own number for the order}
  item: {description: An item of the catalogue}
  quantity: {type: number, default: 1}
steps:
  - goto: /orders/new
  - fill: {label: Reference, value: "${{ inputs.reference }}"}
  - select: {label: Item, option: "${{ inputs.item }}"}
  - fill: {label: Quantity, value: "${{ inputs.quantity }}"}
  - click: {role: button, name: Place order}
    once: true
  - extract: {selector: "#flash", pattern: 'PO-\d+'}
    as: number
outputs:
  number: ${{ vars.number }}
