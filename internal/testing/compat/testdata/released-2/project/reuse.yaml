browser: {storage_state: state.json}
steps:
  - goto: /box
  - script: hit(sessionStorage.getItem("user"))
  - write: {path: kept.xlsx, rows: [{id: "008"}], append: true}
  - read: kept.xlsx
    as: kept
  - assert: map(vars.kept.rows, .id) == ["007", "008"]
