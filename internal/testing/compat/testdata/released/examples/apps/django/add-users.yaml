# yaml-language-server: $schema=../../../schemas/flow.schema.json
name: Add each new colleague to the Django admin
session: login.yaml
data: {file: colleagues.csv, key: username}
inputs:
  username: {}
  first_name: {}
  last_name: {}
  group: {}
  staff: {type: boolean, default: false}
secrets:
  first_password: {env: FIRST_PASSWORD}
steps:
  - goto: /admin/auth/user/add/
  - fill: {label: Username, value: "${{ inputs.username }}"}
  - fill: {label: "Password:", exact: true, value: "${{ secrets.first_password }}"}
  - fill: {label: Password confirmation, value: "${{ secrets.first_password }}"}
  - click: {role: button, name: Save and continue editing}
    once: true
  - assert: text(".messagelist") contains "was added successfully"

  - fill: {label: First name, value: "${{ inputs.first_name }}"}
  - fill: {label: Last name, value: "${{ inputs.last_name }}"}
  - check: {label: Staff status}
    if: inputs.staff
  # Without exact, Sales would match Sales Europe too.
  - click: {role: option, name: "${{ inputs.group }}", exact: true, within: "#id_groups_from", count: 2}
  - assert: texts("#id_groups_to option") == [inputs.group]
  - click: {role: button, name: Save, exact: true}
  - assert: text(".messagelist") contains "was changed successfully"
