package spec

// Limits, each far above what a real flow needs. docs/language.md states them.
const (
	maxFileBytes = 1 << 20
	maxNesting   = 100
	// maxValues and maxTextBytes bound a file once its aliases are expanded.
	maxValues    = 200_000
	maxTextBytes = 4 << 20
	maxUseDepth  = 20
	// maxSteps counts a used flow's steps once for each step that uses it.
	maxSteps       = 100_000
	maxDiagnostics = 1000
	// maxSnippetBytes keeps a file of one huge line from being repeated in every message.
	maxSnippetBytes = 2000
)
