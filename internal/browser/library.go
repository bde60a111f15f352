package browser

import (
	"context"

	"github.com/rpa/rpa/internal/browser/driver"
)

// Axe gives the source of axe-core, which is fetched on first use.
func (s *Session) Axe(ctx context.Context) (string, error) {
	return driver.Axe(ctx, s.host.options.Note)
}

// Load runs a library's source beside our page scripts, where the page can neither see it nor forbid it.
func (f Frame) Load(ctx context.Context, source string) error {
	return f.session.do(ctx, func() error {
		_, err := f.frame.Evaluate(driver.Isolated + source + "\n;0")
		return err
	})
}
