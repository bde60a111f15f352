name: Pay
steps:
  - goto: "data:text/html,<label>Account <input></label>"
  - fill_iban: {label: Account, iban: NO9386011117947}
    as: entered
  - assert: value("input") == vars.entered
outputs:
  account: ${{ vars.entered }}
