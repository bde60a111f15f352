package browser

import (
	"context"
	"regexp"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/browser/page"
)

const blockedSocket = "rpa blocked a WebSocket to "

// guardSockets keeps the WebSockets of the current context's pages within the host's limits. The Fetch domain never sees them.
//
// RouteWebSocket would relay the allowed ones too, and playwright-go sends each message on in a goroutine of its own,
// so in no certain order. A content security policy is lost where a frame's first document hands its window on to the next.
func (s *Session) guardSockets(ctx context.Context) error {
	limits := s.host.Limits
	if limits == nil {
		return nil
	}
	s.context.OnConsole(func(message playwright.ConsoleMessage) {
		if address, blocked := strings.CutPrefix(message.Text(), blockedSocket); blocked && !limits.Allows(address) {
			s.process.guard.note(address, false)
		}
	})
	return s.addInitScripts(ctx, page.SocketGuard(originPattern(limits.Origins), blockedSocket))
}

// originPattern says to a page's script what Limits.Allows says of these origins.
func originPattern(origins []string) string {
	patterns := make([]string, len(origins))
	for i, allowed := range origins {
		patterns[i] = strings.Replace(regexp.QuoteMeta(allowed), `\*`, ".*", 1)
	}
	return "^(" + strings.Join(patterns, "|") + ")$"
}
