name: Ask
steps: [pause: "Go on?"]
