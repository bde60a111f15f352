package runner_test

import (
	"flag"
	"testing"
)

// An example cannot skip itself, so under -short those that open a browser are left out here.
func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		_ = flag.Set("test.skip", "^Example(Run|New)")
	}
	m.Run()
}
