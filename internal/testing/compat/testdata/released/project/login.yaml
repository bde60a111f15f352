secrets:
  password: {env: SHOP_PASSWORD}
steps:
  - goto: /login
  - fill: {label: Password, value: "${{ secrets.password }}"}
  - click: {role: button, name: Log in}
