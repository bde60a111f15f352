# Its rows have no key, so the journal knows them by their values.
data: greet.csv
inputs:
  name: {}
steps:
  - goto: /code
  - script: {run: "(name) => hit(name)", args: "${{ inputs.name }}"}
    once: true
