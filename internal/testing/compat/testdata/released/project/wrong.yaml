steps:
  - goto: /code
  - assert: page.title == "Verified"
    timeout: 200ms
