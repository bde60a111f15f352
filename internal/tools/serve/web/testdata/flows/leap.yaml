schedule: {cron: "0 6 29 2 *", timezone: Europe/Berlin}
steps: [goto: /]
