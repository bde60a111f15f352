# It makes state.json, kept.xlsx and its snapshot.
steps:
  - goto: /box
  - script: sessionStorage.setItem("user", "ann")
  - save_state: state.json
  - write: {path: kept.xlsx, rows: [{id: "007"}], append: true}
  - compare: {name: box, selector: "#box"}
