# Written by `rpa demo`, which replaces this file each time.
name: Open the order form
steps:
  - use: login.yaml
  - click: {role: link, name: New order, describe: the link that opens the form for a new order}
    timeout: 1s
  - assert: page.url endsWith "/orders/new"
