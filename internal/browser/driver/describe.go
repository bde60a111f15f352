package driver

import (
	"cmp"
	"fmt"

	"github.com/rpa/rpa/internal/base/fault"
)

// Describe says which driver is installed where. It fetches nothing.
func Describe() (string, error) {
	dir, err := driverDir()
	if err != nil {
		return "", err
	}
	if !exists(dir) {
		return "", fault.Broken("the Playwright driver %s is not in %s", version, dir).WithHint("run `rpa install`")
	}
	return fmt.Sprintf("Playwright %s in %s", version, dir), nil
}

// Describe says which browser was started with these options.
func (p *Process) Describe(options Options) string {
	place := "the --connect address"
	if options.Connect == "" {
		place = p.executable
	}
	return fmt.Sprintf("Chromium %s at %s", p.Browser.Version(), cmp.Or(place, "Playwright's own download"))
}
