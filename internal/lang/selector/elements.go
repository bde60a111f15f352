package selector

import (
	"regexp"
	"slices"
	"strings"
)

// elements are the names of HTML, SVG and MathML that selectors are likely to hold, obsolete ones too.
var elements = strings.Fields(`a abbr address area article aside audio b base bdi bdo big blockquote body br button
	canvas caption center cite code col colgroup data datalist dd del details dfn dialog dir div dl dt em embed
	fieldset figcaption figure font footer form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe
	img input ins kbd label legend li link main map mark marquee menu meta meter nav nobr noscript object ol optgroup
	option output p param picture pre progress q rp rt ruby s samp script search section select selectedcontent slot
	small source span strike strong style sub summary sup table tbody td template textarea tfoot th thead time title
	tr track tt u ul var video wbr
	svg circle clipPath defs desc ellipse foreignObject g image line linearGradient marker mask path pattern polygon
	polyline radialGradient rect stop symbol text textPath tspan use math mfrac mi mn mo mrow msqrt msub msup mtext`)

var customElement = regexp.MustCompile(`^[a-z][a-z0-9_]*-[a-z0-9_-]*$`)

// isElement takes "td" and "TD" for an element, and "Search" or "Select" for a word.
func isElement(word string) bool {
	if word == strings.ToUpper(word) {
		return slices.Contains(elements, strings.ToLower(word))
	}
	return slices.Contains(elements, word) || customElement.MatchString(word)
}
