# yaml-language-server: $schema=../../../schemas/flow.schema.json
name: File a labelled issue in Gitea
description: Written by rpa record, and then given inputs and outputs.
inputs:
  user: {default: clerk}
  repository: {default: clerk/helpdesk}
  title: {default: The printer is out of paper}
  label: {default: help wanted}
secrets:
  password: {env: GITEA_PASSWORD}
steps:
  - goto: /user/login
  - fill: {label: Username or Email Address, value: "${{ inputs.user }}"}
  - fill: {label: Password, value: "${{ secrets.password }}"}
  - click: {role: button, name: Sign In}
    until: page.url not contains "/user/login"
  - goto: /${{ inputs.repository }}/issues
  - click: {role: link, name: New Issue}
  - fill: {role: textbox, name: Title, value: "${{ inputs.title }}"}
  - click: {role: combobox, has_text: Labels}
  - click: {role: link, name: "${{ inputs.label }}"}
  # The menu stays open for more labels, and applies them as it closes.
  - press: Escape
  - click: {role: button, name: Create Issue}
  - assert: text("#issue-title-display h1") startsWith inputs.title
  - assert: texts(".issue-content-right .ui.label") == [inputs.label]
outputs:
  issue: ${{ page.url }}
