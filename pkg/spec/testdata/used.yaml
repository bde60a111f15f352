inputs:
  zip: {}
steps:
  - log: ${{ inputs.zip }}
