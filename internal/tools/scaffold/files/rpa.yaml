# yaml-language-server: $schema=.rpa/project.schema.json
# Defaults for every flow in this folder and below it.

# base_url: https://portal.example.com
timeout: 10s
