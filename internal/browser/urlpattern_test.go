package browser

import "testing"

func TestURLPatterns(t *testing.T) {
	for _, c := range []struct {
		glob, address string
		want          bool
	}{
		{"**/api/orders", "https://a.test/api/orders", true},
		{"**/api/orders", "https://a.test/api/orders?next=/x", true},
		{"**/api/orders", "https://a.test/api/orders/17", false},
		{"**/api/orders", "https://a.test/oldapi/orders", false},
		{"**/api/*", "https://a.test/api/orders/17", false},
		{"**/api/**", "https://a.test/api/orders/17", true},
		{"https://a.test/**/x", "https://a.test/x", true},
		{"https://a.test/x", "https://a-test/x", false},
		{"**/x?page=2", "https://a.test/x?page=2", true},
		{"**/x?page=2", "https://a.test/x?page=20", false},
		{"**/x?*", "https://a.test/x", false},
		{"**/*.{png,jpg}", "https://a.test/b/c.jpg", true},
		{"**/*.{png,jpg}", "https://a.test/b/c.gif", false},
		{"**/søk/a b", "https://a.test/s%C3%B8k/a%20b", true},
		{"**/" + QuoteGlob(`*{a,b}\`), `https://a.test/*{a,b}\`, true},
		{"**/" + QuoteGlob("*"), "https://a.test/x", false},
	} {
		if pattern, err := ParseURLPattern(c.glob); err != nil || pattern.Matches(c.address) != c.want {
			t.Errorf("%s on %s: want %v (%v)", c.glob, c.address, c.want, err)
		}
	}
	for _, glob := range []string{"{a", "a}", "{a,{b,c}}", "}{"} {
		if _, err := ParseURLPattern(glob); err == nil {
			t.Errorf("%s was taken", glob)
		}
	}
}
