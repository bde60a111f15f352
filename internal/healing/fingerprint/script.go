package fingerprint

import _ "embed"

var (
	//go:embed page/controls.js
	controlsSource string
	//go:embed page/names.js
	namesSource string
	//go:embed page/surroundings.js
	surroundingsSource string
	//go:embed page/describe.js
	describeSource string
)

// Each script is the source of a JavaScript function that returns one JSON string.
var (
	// DescribeScript takes an element and describes it with the controls most like it, for ParseSighting.
	DescribeScript = script("sight(element)")
	// GlanceScript is DescribeScript without the other controls. It is enough for CheckDrift and CheckOpposite.
	GlanceScript = script("glance(element)")
	// ListScript takes nothing and lists the visible controls of its frame, for ParseControls.
	ListScript = script("list()")
)

func script(call string) string {
	return `(element) => window[Symbol.for("rpa")].fingerprinting().` + call
}

// PageSource is the function that the page helper must publish as fingerprinting, so that the scripts above can be short.
func PageSource() string {
	return "() => {\n" + controlsSource + namesSource + surroundingsSource + describeSource + "return {sight, glance, list};\n}"
}
