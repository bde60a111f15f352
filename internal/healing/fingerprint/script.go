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
	// DescribeScript takes an element and describes it with the controls most like it, for ParseDescription.
	DescribeScript = scripts.Function("describeWithRivals")
	// DescribeAloneScript leaves the other controls out, and so costs the same on a page of any size. It is enough for CheckDrift.
	DescribeAloneScript = scripts.Function("describeAlone")
	// ListScript lists the visible controls of its frame, for ParseControls. Its argument says whether to list their parts too.
	ListScript = scripts.Function("listControls")
)

// SavedHealScript is the cheapest script whose answer is enough to check a saved heal with this fingerprint.
func (f Fingerprint) SavedHealScript() page.Function {
	// Only the scope takes a search of the page, and it adds nothing where it is the near text over again.
	if f.Outdated() || len(f.Values) > 0 || len(parseSet(f.Scope).minus(parseSet(f.Near))) > 0 {
		return DescribeScript
	}
	return DescribeAloneScript
}
