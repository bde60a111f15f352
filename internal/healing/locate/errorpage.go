package locate

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/browser/page"
)

//go:embed page/*.js
var pageFiles embed.FS

var scripts = page.Register("locate", pageFiles)

// errorHeadline matches a title or heading that is only an error message, as single-page apps and proxies show with status 200.
var errorHeadline = lazy.Regexp(`(?i)^\W*(oops\W*|sorry\W*)?(error\W*)?((40[134]|50[0234])\W*)?` +
	`(oops|error|40[134]|50[0234]|something (has )?(went|gone) wrong|an? (unexpected )?error (has )?occurred|(page )?not found|` +
	`(internal )?(server|application) error|(service )?(temporarily )?unavailable|(down for|under) maintenance|bad gateway|` +
	`gateway time-?out|access denied|forbidden)\W*$`)

func isErrorStatus(status int) bool { return status >= 400 }

// errorPage returns the sign that the page is an error page, or "".
func (c *search) errorPage(ctx context.Context) (string, error) {
	status, err := c.page.Status(ctx)
	if err != nil {
		return "", err
	}
	if isErrorStatus(status) {
		return fmt.Sprintf("HTTP %d", status), nil
	}
	top, err := c.page.MainFrame()
	if err != nil {
		return "", err
	}
	var headlines []string
	err = top.Call(ctx, scripts.Function("headlines"), &headlines)
	if i := slices.IndexFunc(headlines, errorHeadline().MatchString); i >= 0 {
		return fmt.Sprintf("it says %q", headlines[i]), err
	}
	return "", err
}
