package schemas

import _ "embed"

//go:embed results.schema.json
var results string

// Results is the JSON Schema of results.json.
func Results() []byte { return []byte(results) }
