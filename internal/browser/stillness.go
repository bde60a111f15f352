package browser

import (
	"context"

	"github.com/rpa/rpa/internal/browser/page"
)

// AwaitAnimations waits, for up to two seconds, until a picture would show charts and transitions at rest.
// Settle watches only the DOM and the network.
func (sc *Screen) AwaitAnimations(ctx context.Context) error {
	return sc.session.inEachFrame(func(frame Frame) error { return frame.Call(ctx, page.Core("animationsEnd"), nil) })
}
