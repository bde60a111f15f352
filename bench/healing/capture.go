package main

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/healing/fingerprint"
	"github.com/rpa/rpa/internal/lang/target"
)

//go:embed page/marks.js
var marksFile embed.FS

var rightAmong = page.Register("benchmark", marksFile).Function("rightAmong")

// capture opens each page once, and runs the fingerprint's scripts on it for every case and pass.
func (b bench) capture(ctx context.Context, pairs []pagePair) (map[string]*capture, error) {
	host := browser.NewHost(b.browser)
	defer host.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(b.workers)
	var mutex sync.Mutex
	captures := map[string]*capture{}
	for _, a := range apps {
		own := slices.DeleteFunc(slices.Clone(pairs), func(p pagePair) bool { return p.app != a })
		if len(own) == 0 {
			continue
		}
		group.Go(func() error {
			captured, err := b.captureApp(ctx, host, own)
			mutex.Lock()
			defer mutex.Unlock()
			captures[a.name] = captured
			return err
		})
	}
	return captures, group.Wait()
}

func (b bench) captureApp(ctx context.Context, host *browser.Host, pairs []pagePair) (*capture, error) {
	session, err := host.NewSession(ctx, browser.Settings{Viewport: browser.Size{Width: 1280, Height: 900}})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	c := capturer{session, b.url, &capture{Cases: map[string]*capturedCase{}, indexes: map[string]int{}}}
	for _, p := range pairs {
		if err := c.pair(ctx, p); err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return c.into, nil
}

type capturer struct {
	session *browser.Session
	url     string
	into    *capture
}

func (c capturer) pair(ctx context.Context, p pagePair) error {
	if err := c.session.Navigation.Goto(ctx, c.url+p.address(learn)); err != nil {
		return err
	}
	for _, test := range p.Cases {
		if err := c.describeOld(ctx, test.ID); err != nil {
			return fmt.Errorf("%s: %w", test.ID, err)
		}
	}
	// A mutation is made on the page that is open.
	if p.mutation == "" {
		if err := c.session.Navigation.Goto(ctx, c.url+p.address(heal)); err != nil {
			return err
		}
	}
	var listed []frameControls
	for _, now := range []pass{heal, removed} {
		for _, test := range p.Cases {
			if now == removed && !test.survives() {
				continue
			}
			changed, err := c.prepare(ctx, test.ID, now)
			if err == nil && changed {
				listed, err = c.list(ctx)
			}
			if err == nil {
				err = c.keep(ctx, c.into.Cases[test.ID], now, listed)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", test.ID, err)
			}
		}
	}
	return nil
}

func (c capturer) prepare(ctx context.Context, id string, now pass) (changed bool, err error) {
	answer, err := c.session.Script(ctx, "([id, pass]) => prepare(id, pass)", []string{id, string(now)})
	return answer == true, err
}

func (c capturer) describeOld(ctx context.Context, id string) error {
	if _, err := c.prepare(ctx, id, learn); err != nil {
		return err
	}
	found, err := c.session.Find(ctx, target.Target{Selector: "[wanted]"}, browser.Query{Inspect: fingerprint.DescribeScript})
	if err != nil {
		return err
	}
	if found.Count != 1 {
		return fmt.Errorf("the old page has %d matches", found.Count)
	}
	described, err := fingerprint.ParseDescription(found.Elements[0].Inspection)
	c.into.Cases[id] = &capturedCase{Old: described}
	return err
}

type frameControls struct {
	frame    browser.Frame
	controls []fingerprint.Control
}

// list includes the frames, as a real heal does.
func (c capturer) list(ctx context.Context) ([]frameControls, error) {
	frames, err := c.session.Frames()
	if err != nil {
		return nil, err
	}
	var listed []frameControls
	for _, frame := range frames {
		if frame.Origin() != frames[0].Origin() {
			continue
		}
		var answer string
		if err := frame.Call(ctx, fingerprint.ListScript, &answer, true); err != nil {
			return nil, err
		}
		controls, err := fingerprint.ParseControls(answer)
		if err != nil {
			return nil, err
		}
		listed = append(listed, frameControls{frame, controls})
	}
	return listed, nil
}

func (c capturer) keep(ctx context.Context, into *capturedCase, now pass, listed []frameControls) error {
	var all []placed
	for _, in := range listed {
		all = append(all, c.into.pack(in.controls)...)
	}
	if now == removed {
		into.Removed = all
		return nil
	}
	into.New = all
	// The cases name elements of the top frame only, which comes first.
	ids := make([]int, len(listed[0].controls))
	for i, control := range listed[0].controls {
		ids[i] = control.ID
	}
	return listed[0].frame.Call(ctx, rightAmong, &into.Right, ids)
}
