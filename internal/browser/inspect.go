package browser

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"

	"github.com/rpa/rpa/internal/base/fault"
)

//go:embed fonts/undrawable.js
var undrawableScript string

// DescribeDriver says which driver is installed where. It fetches nothing.
func DescribeDriver() (string, error) {
	dir, err := driverDir()
	if err != nil {
		return "", err
	}
	if !exists(dir) {
		return "", fault.Broken("the Playwright driver %s is not in %s", driverVersion, dir).WithHint("run `rpa install`")
	}
	return fmt.Sprintf("Playwright %s in %s", driverVersion, dir), nil
}

// Describe starts the browser, and says which one it is.
func (h *Host) Describe(ctx context.Context) (string, error) {
	process := h.acquire(0)
	defer h.release(process)
	if err := process.wait(ctx); err != nil {
		return "", err
	}
	place := "the --connect address"
	if h.options.Connect == "" {
		place, _ = findExecutable(h.options.Path, h.options.Headed) // It has just been launched.
	}
	return fmt.Sprintf("Chromium %s at %s", process.browser.Version(), cmp.Or(place, "Playwright's own download")), nil
}

// Undrawable gives those of these characters that the browser has no font for.
func (s *Session) Undrawable(ctx context.Context, characters []string) (missing []string, err error) {
	top, err := s.MainFrame()
	if err != nil {
		return nil, err
	}
	err = top.Evaluate(ctx, undrawableScript, characters, &missing)
	return missing, err
}
