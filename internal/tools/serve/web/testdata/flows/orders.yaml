name: Enter orders
timeout: 1m
data: {file: orders.csv, key: Order}
inputs: {order: {}}
steps:
  - goto: /
  - fill: {label: Invoice, value: "${{ inputs.order }}"}
  - click: button
    once: true
    until: visible("h1")
  - if: text("h1") != "Paid"
    fail: the site did not confirm it
