inputs: {word: {}}
steps:
  - goto: about:blank
  - script: document.body.innerHTML = "<label>Word <input></label>"
  - shout: {label: Word, word: "${{ inputs.word }}"}
    as: said
outputs: {said: "${{ vars.said }}"}
