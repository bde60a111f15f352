package browser

import (
	"context"
	"errors"
	"time"

	"github.com/rpa/rpa/internal/browser/page"
)

// How long a page that announced a navigation has to begin it: a beforeunload handler can still stop it.
const departureLimit = time.Second

func (n *Navigation) pending() string {
	return read(n.session, func() string {
		if n.session.Tabs.current != nil {
			if request := n.session.Tabs.current.navigating[n.session.Tabs.current.page.MainFrame()]; request != nil {
				return request.URL()
			}
		}
		return ""
	})
}

func (n *Navigation) count(tab *tab) int {
	return read(n.session, func() int { return tab.navigations })
}

// follow waits for the document that input has asked for, so that the next step does not see the old one.
func (n *Navigation) follow(ctx context.Context, tab *tab, in Frame, mark int, leaving bool) error {
	began := func() bool { return tab.navigations > mark || tab.closed }
	if leaving {
		if _, err := n.session.await(ctx, departureLimit, began); err != nil {
			return err
		}
	}
	if !read(n.session, began) {
		return nil
	}
	if top := n.session.mainFrame(tab); in != top {
		if err := n.awaitFrame(ctx, tab, in); err != nil {
			return err
		}
	}
	return n.awaitDocument(ctx, tab)
}

// followInput is follow for input that was not aimed at an element.
func (n *Navigation) followInput(ctx context.Context, tab *tab, mark int) error {
	var outcome struct{ Leaving bool }
	err := n.session.mainFrame(tab).Call(ctx, page.Core("disarm"), &outcome)
	if err != nil && !errors.Is(err, ErrPageChanged) {
		return err
	}
	return n.follow(ctx, tab, n.session.mainFrame(tab), mark, outcome.Leaving)
}

func (n *Navigation) awaitDocument(ctx context.Context, tab *tab) error {
	return n.awaitFrame(ctx, tab, n.session.mainFrame(tab))
}

// awaitFrame waits until the frame's newest document is parsed. Its pictures and
// scripts get a short while more, since one slow third party must not fail a flow.
func (n *Navigation) awaitFrame(ctx context.Context, tab *tab, frame Frame) error {
	limit := n.session.callTimeout(ctx)
	_, err := Poll(ctx, limit, func() (bool, error) {
		arrived, err := n.session.await(ctx, limit, func() bool { return tab.navigating[frame.frame] == nil || tab.closed || tab.crashed })
		switch {
		case err != nil:
			return false, err
		case !arrived:
			return false, n.session.unresponsive(limit)
		case read(n.session, func() bool { return tab.closed }) || frame.frame.IsDetached():
			return true, nil
		}
		return true, frame.Call(ctx, page.Core("loaded"), nil, settleLimit.Milliseconds())
	})
	return err
}
