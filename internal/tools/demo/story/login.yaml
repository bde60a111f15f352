# Written by `rpa demo`, which replaces this file each time.
steps:
  - goto: /login
  - fill: {label: Username, value: buyer}
  - fill: {label: Password, value: orange-crate-42}
  - click: {role: button, name: Log in}
