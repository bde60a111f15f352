data: {file: pay.csv, key: id}
inputs:
  id: {}
  amount: {type: number}
steps:
  - goto: /pay
  - fill: {label: Reference, value: "${{ inputs.id }}"}
  - click: {role: button, name: Pay}
    once: true
  - assert: text("#receipt") == "Paid " + inputs.id
outputs:
  amount: ${{ inputs.amount }}
