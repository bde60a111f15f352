base_url: https://portal.example.com
timeout: 30s
browser: {timezone: Europe/Berlin}
notify:
  - {on: always, webhook: {env: ALERT_URL}}
