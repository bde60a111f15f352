inputs: {reference: {}}
secrets: {key: {env: MISSING}}
steps: [log: "${{ secrets.key }}"]
