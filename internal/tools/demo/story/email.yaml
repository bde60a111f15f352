# Written by `rpa demo`, which replaces this file each time.
name: Change the notification email
steps:
  - goto: /login
  - fill: {label: Username, value: buyer}
  - fill: {label: Password, value: orange-crate-42}
  - click: "#login-button"
    timeout: 1s # How long a dead selector is waited for. The default is 10s.
  - click: {role: link, name: Settings}
  - fill: {label: Notification email, value: orders@example.com}
  - click: "#save-button"
    timeout: 1s
  - assert: text("#flash") == "Settings saved."
