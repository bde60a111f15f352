# yaml-language-server: $schema=../../../schemas/flow.schema.json
name: Log in to the Django admin
inputs:
  admin: {default: admin}
secrets:
  password: {env: DJANGO_PASSWORD}
steps:
  - goto: /admin/login/
  - fill: {label: Username, value: "${{ inputs.admin }}"}
  - fill: {label: Password, value: "${{ secrets.password }}"}
  - click: {role: button, name: Log in}
  - assert: text("#content h1") == "Site administration"
