# Written by `rpa demo`, which replaces this file each time.
name: Cancel an order
steps:
  - use: login.yaml
  - goal: Cancel the most recent open order for label printers
    until: visible("text=was cancelled")
