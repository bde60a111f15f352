# yaml-language-server: $schema=../../schemas/flow.schema.json
name: Log in with an authenticator code
secrets:
  password: {env: PORTAL_PASSWORD}
  # The key that the site shows beside its QR code when two-factor login is set up.
  totp_key: {env: PORTAL_TOTP_KEY}
steps:
  - goto: /login
  - fill: {label: Username, value: auditor}
  - fill: {label: Password, value: "${{ secrets.password }}"}
  - click: {role: button, name: Log in}
  # Wait first, so that the code is made just before it is typed.
  - wait: {label: Authentication code}
  - fill: {label: Authentication code, value: "${{ totp(secrets.totp_key) }}"}
  - click: {role: button, name: Verify}
  - assert: text("#flash") contains "Welcome back"
