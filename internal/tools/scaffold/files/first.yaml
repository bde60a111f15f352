# yaml-language-server: $schema=../.rpa/flow.schema.json
name: My first flow
inputs:
  name: {default: World}
steps:
  # This page is made up on the spot. For a real one, set base_url in rpa.yaml and write: goto: /
  - goto: >-
      data:text/html,<label>Name <input></label>
      <button onclick="greeting.textContent = 'Hello, ' + document.querySelector('input').value">Greet</button>
      <h1 id="greeting"></h1>
  - fill: {label: Name, value: "${{ inputs.name }}"}
  - click: {role: button, name: Greet}
  - assert: text("h1") == "Hello, " + inputs.name
