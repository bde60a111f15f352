# Its lock has a heal of #save, and a fingerprint of each field.
session: login.yaml
inputs:
  city: {type: string, default: Oslo}
steps:
  - goto: /address
  - fill: {selector: "#city", value: "${{ inputs.city }}"}
    timeout: 1s
  - use: save.yaml
outputs:
  city: ${{ inputs.city }}
