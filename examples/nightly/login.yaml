description: Log in with a password and a code that comes by mail.
inputs:
  imap: {env: MAIL_SERVER}
secrets:
  password: {env: PORTAL_PASSWORD}
  mail: {env: MAIL_PASSWORD}
mailbox: {imap: "${{ inputs.imap }}", user: robot, password: "${{ secrets.mail }}"}
steps:
  - goto: /login
  - fill: {label: Password, value: "${{ secrets.password }}"}
  - click: {role: button, name: Send me a code}
  - mail: {subject: Your code, pattern: '\d{6}', secret: true}
    as: mail
  - fill: {label: Code, value: "${{ vars.mail.match }}"}
  - click: {role: button, name: Log in}
  - assert: page.title == "Invoices"
