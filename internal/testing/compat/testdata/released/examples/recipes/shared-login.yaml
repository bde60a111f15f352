# yaml-language-server: $schema=../../schemas/flow.schema.json
name: Start logged in
# login.yaml runs once, however many flows and rows name it. Each of them starts from its cookies.
session: login.yaml
steps:
  - goto: /settings
  - assert: page.url endsWith "/settings"
outputs:
  email: '${{ value({label: "Notification email"}) }}'
