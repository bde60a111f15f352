package fingerprint

import (
	"embed"

	"github.com/rpa/rpa/internal/browser/page"
)

//go:embed page/*.js
var pageFiles embed.FS

var scripts = page.Register("fingerprint", pageFiles)

// Each function returns one JSON string.
var (
	// DescribeScript takes an element and describes it with the controls most like it, for ParseSighting.
	DescribeScript = scripts.Function("sight")
	// GlanceScript is DescribeScript without the other controls. It is enough for CheckDrift and CheckOpposite.
	GlanceScript = scripts.Function("glance")
	// ListScript takes nothing and lists the visible controls of its frame, for ParseControls.
	ListScript = scripts.Function("list")
)
