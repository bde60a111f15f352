# yaml-language-server: $schema=../../../schemas/flow.schema.json
name: Add a note to a Node-RED flow, deploy it and keep a backup
inputs:
  note: {default: Checked by the night job}
handlers:
  # The welcome tour comes on the first visit after each upgrade.
  - when: .red-ui-tourGuide-popover
    steps:
      - click: .red-ui-tourGuide-popover button:has(.fa-times)
steps:
  - goto: /
  - drag:
      from: '[data-palette-type="comment"]'
      to: "#red-ui-workspace-chart"
  - click: {selector: .red-ui-flow-node-group, has_text: comment, count: 2}
  - fill: {label: Name, value: "${{ inputs.note }}"}
  - click: {role: button, name: Done}
  - click: {role: link, name: Deploy}
  - assert: text("#red-ui-notifications") contains "Successfully deployed"
  - request: {url: /flows}
    as: deployed
  - assert: any(vars.deployed.json, .type == "comment" && .name == inputs.note)
  - press: Control+e
  - click: {role: link, name: all flows}
  - download: {role: button, name: Download}
    as: backup
outputs:
  backup: ${{ vars.backup.path }}
