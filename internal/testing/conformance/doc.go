// Package conformance holds no code, only the tests that run the flow language in real Chromium.
//
// Most are cases in testdata/*.txtar. A section whose name starts with a slash is a page, and one whose name has no
// space is a file beside the flow. Any other is a case, whose lines are:
//
//	| <button onclick="hit('saved')">Save</button>   the page at /
//	- click: {text: Save}                            the flow; a bare list of steps runs after `goto: /`
//	= hits saved                                     what must come of it, as listed at expectations
//
// $SITE is the case's own server, $OTHER the same server as another site, and $DIR the flow's folder.
// A case must pass unless it says otherwise. UPDATE_GOLDEN=1 rewrites testdata/messages.golden.
package conformance
