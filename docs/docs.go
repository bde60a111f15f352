// Package docs holds the pages of the manual that rpa mcp answers from.
package docs

import _ "embed"

var (
	//go:embed reference.md
	reference string
	//go:embed language.md
	language string
	//go:embed testing.md
	testing string
	//go:embed fields.md
	fields string
)

// Language gives the pages about writing flows, as Markdown.
func Language() []string { return []string{reference, language, testing, fields} }
