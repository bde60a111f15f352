package flowtest

import "testing"

// NeedsBrowser skips the test under -short, and only then: a browser that is missing fails a test.
// NewProject and Run call it. A test that starts a browser in another way calls it first.
func NeedsBrowser(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a browser")
	}
}
