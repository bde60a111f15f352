# Its lock has the goal's saved steps.
inputs:
  code: {type: string, default: "4711"}
steps:
  - goto: /code
  - goal: Enter the code ${{ inputs.code }} and verify it
    until: page.title == "Verified"
