name: Pay an invoice
timeout: 1m
inputs:
  invoice_number: {description: As printed on the invoice}
  amount: {type: number}
  urgent: {type: boolean, default: false}
  copy_to: {type: list, default: []}
  pin: {default: none}
steps:
  - goto: /
  - fill: {label: Invoice, value: "${{ inputs.invoice_number }}"}
  - pause: "Pay ${{ inputs.amount }} for ${{ inputs.invoice_number }}, with copies to ${{ join(inputs.copy_to, ' and ') }}?"
  - click: button
    once: true
    until: page.url contains "/pay"
outputs: {receipt: 9007199254740993}
