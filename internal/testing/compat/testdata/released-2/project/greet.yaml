# Its rows have no key, so a ledger knows them by their values.
inputs:
  name: {}
steps:
  - goto: /code
  - script: {run: "(name) => hit(name)", args: "${{ inputs.name }}"}
    once: true
