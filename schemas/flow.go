package schemas

import _ "embed"

var (
	//go:embed flow.schema.json
	flow string
	//go:embed project.schema.json
	project string
)

// Flow is the JSON Schema of a flow with the built-in verbs.
func Flow() []byte { return []byte(flow) }

// Project is the JSON Schema of rpa.yaml.
func Project() []byte { return []byte(project) }
