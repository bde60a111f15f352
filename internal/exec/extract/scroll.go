package extract

import (
	"context"
	"embed"
	"net/http"
	"slices"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/lang/target"
)

const (
	// moreLimit is how long a list that has run out of rows, and has no request pending, may take to get more.
	moreLimit = 1500 * time.Millisecond
	// scrollShare is how much of the view one scroll passes. The rest overlaps.
	scrollShare = 0.8
	maxRows     = 50_000
)

//go:embed page/*.js
var files embed.FS

var scripts = page.Register("extract", files)

// view is a list at one moment.
type view struct {
	// Top is how far it is scrolled, Height how much of it shows, and Length how much there is.
	Top, Height, Length float64
	Busy                bool
	// Nested means that the rows now scroll in a box inside this one.
	Nested bool
	Rows   []row
}

func (v view) atEnd() bool { return v.Top+v.Height >= v.Length-1 }

// scrolling gives the rows that scroll, in reading order.
func (v view) scrolling() []row {
	return inReadingOrder(slices.DeleteFunc(slices.Clone(v.Rows), func(r row) bool { return r.Pinned }))
}

// entry is a row that has been read.
type entry struct {
	text string
	outcome
}

// scroller reads a list from its top to its end, one view after another.
type scroller struct {
	reader
	watch *browser.Watch
	// header and footer are the pinned rows.
	header, entries, footer []entry
	// last are the rows of the latest view that had any, and lastStart the index of its first in entries.
	last      []row
	lastStart int
	// plainTexts are those that several rows share, and that have turned out not to be placeholders.
	plainTexts map[string]bool
}

// scrollThrough reads every row of the list that these matches are in.
func (r reader) scrollThrough(ctx context.Context, first []*browser.Element) ([]outcome, error) {
	if len(first) == 0 {
		r.Events.Note("nothing matched, so there was no list to scroll")
		return nil, nil
	}
	middle := first[len(first)/2]
	r.box = &browser.Element{Frame: middle.Frame}
	s := &scroller{reader: r, watch: r.Page.Traffic.Watch(nil), plainTexts: map[string]bool{}}
	defer s.watch.Close()
	if err := middle.Call(ctx, scripts.Function("holdScroller"), &s.box.ID); err != nil {
		return nil, err
	}
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	var outcomes []outcome
	for _, e := range slices.Concat(s.header, s.entries, s.footer) {
		outcomes = append(outcomes, e.outcome)
	}
	return outcomes, nil
}

func (s *scroller) run(ctx context.Context) error {
	for top, reached := 0.0, -1.0; ; {
		if err := s.box.Call(ctx, scripts.Function("scrollListTo"), nil, top); err != nil {
			return err
		}
		var now view
		// The rows may be drawn again while they are read.
		if _, err := browser.Poll(ctx, s.Timeout, func() (_ bool, err error) {
			if now, err = s.awaitRows(ctx); err == nil && !now.Nested {
				err = s.take(ctx, now)
			}
			return true, err
		}); err != nil {
			return err
		}
		switch {
		case now.Nested:
			// A box has nothing to scroll until its first rows have come, so the step starts again.
			return browser.ErrPageChanged
		case now.atEnd():
			return s.checkRequests()
		case len(s.entries) > maxRows:
			return fault.Failed("the list has more than %d rows, and may have no end", maxRows).WithHint("filter it on the page first")
		case now.Top <= reached:
			return fault.Failed("the list does not scroll on, and has not ended").WithHint("scroll it with a while loop and the keys that it takes")
		}
		reached, top = now.Top, now.Top+max(scrollShare*now.Height, 1)
		if err := s.Run.Handlers(ctx); err != nil {
			return err
		}
	}
}

func (s *scroller) look(ctx context.Context) (view, error) {
	matches, err := s.Page.Find(ctx, s.Args.Target("target").Target, s.query(s.Args))
	if err != nil {
		return view{}, err
	}
	ids := make([]int64, len(matches.Elements))
	for i, element := range matches.Elements {
		ids[i] = element.ID
	}
	var now *view
	if err := s.box.Call(ctx, scripts.Function("measureRows"), &now, ids); err != nil {
		return view{}, err
	}
	if now == nil {
		return view{}, browser.ErrPageChanged
	}
	return *now, nil
}

// awaitRows waits until the list has drawn what is in view. At its end it waits for more.
func (s *scroller) awaitRows(ctx context.Context) (now view, err error) {
	quietSince, loading := time.Now(), ""
	done, err := browser.Poll(ctx, s.Timeout+moreLimit, func() (_ bool, err error) {
		// A request that ends during the look may have its effect only after it.
		loading = s.pendingRequest()
		if now, err = s.look(ctx); err != nil {
			return false, err
		}
		if loading != "" || now.Busy {
			quietSince = time.Now()
			return false, nil
		}
		shared := s.placeholders(now)
		if time.Since(quietSince) < moreLimit {
			return len(shared) == 0 && !now.atEnd() && !s.runsOut(now), nil
		}
		for _, text := range shared {
			s.plainTexts[text] = true
		}
		return true, nil
	})
	if err == nil && !done {
		failure := fault.Failed("the list was still loading after %s", s.Timeout).WithHint("if it is just slow, raise the step's timeout")
		if loading != "" {
			failure = failure.With("request", loading)
		}
		return now, failure
	}
	return now, err
}

// runsOut reports whether a list without gaps leaves part of the view empty, which it may be about to fill.
func (s *scroller) runsOut(now view) bool {
	rows := now.scrolling()
	if len(rows) == 0 {
		return dense(s.last)
	}
	last := rows[len(rows)-1]
	return dense(rows) && last.Y+2*last.Height < now.Top+now.Height
}

// placeholders gives the texts that rows in view may show only until their data comes: none, or that of the row before.
func (s *scroller) placeholders(now view) (texts []string) {
	rows := now.scrolling()
	for i, r := range rows {
		inView := r.Y+r.Height > now.Top && r.Y < now.Top+now.Height
		if inView && !s.plainTexts[r.Text] && (r.Text == "" || i > 0 && r.Text == rows[i-1].Text) {
			texts = append(texts, r.Text)
		}
	}
	return texts
}

// requests are those for data that the page's site has had since the scrolling began.
func (s *scroller) requests() []browser.Exchange {
	return slices.DeleteFunc(s.watch.Exchanges(), func(e browser.Exchange) bool {
		// Other sites' posts are mostly analytics.
		return !e.LoadsData() || e.Method != http.MethodGet && !e.IsOfSite(s.box.Frame.URL())
	})
}

func (s *scroller) pendingRequest() string {
	for _, e := range s.requests() {
		if !e.Ended {
			return s.Page.Traffic.Describe(e)
		}
	}
	return ""
}

// checkRequests keeps a list that stopped at an error from passing as complete. Some servers answer 404 or 416 past the last page.
func (s *scroller) checkRequests() error {
	requests := s.requests()
	for i, e := range requests {
		retried := slices.ContainsFunc(requests[i+1:], func(later browser.Exchange) bool { return later.URL == e.URL && !later.Failed() })
		if e.Failed() && e.Status != 404 && e.Status != 416 && e.IsOfSite(s.box.Frame.URL()) && !retried {
			return fault.Failed("a request failed while the list was scrolled, so it may be incomplete").With("request", s.Page.Traffic.Describe(e))
		}
	}
	return nil
}

// take reads the rows of a view that are new or have changed. It keeps nothing unless they stood still meanwhile.
func (s *scroller) take(ctx context.Context, now view) error {
	rows := now.scrolling()
	offset, err := align(s.last, rows)
	start := s.lastStart + offset
	if err != nil || start < 0 {
		return errListChanged
	}
	var wanted []row
	var places []int
	for j, r := range rows {
		if i := start + j; i >= len(s.entries) || s.entries[i].text != r.Text {
			wanted, places = append(wanted, r), append(places, i)
		}
	}
	isFirst := s.last == nil
	if isFirst {
		wanted = append(wanted, slices.DeleteFunc(slices.Clone(now.Rows), func(r row) bool { return !r.Pinned })...)
	}
	read, err := s.readRows(ctx, wanted)
	if err != nil {
		return err
	}
	for k, e := range read {
		switch {
		case k >= len(places) && (len(rows) == 0 || wanted[k].Y <= rows[0].Y):
			s.header = append(s.header, e)
		case k >= len(places):
			s.footer = append(s.footer, e)
		case places[k] < len(s.entries):
			s.entries[places[k]] = e
		default:
			s.entries = append(s.entries, e)
		}
	}
	if len(rows) > 0 || isFirst {
		s.last, s.lastStart = append([]row{}, rows...), start
	}
	// A row that stood for "loading more" goes when the list ends.
	if len(rows) > 0 && now.atEnd() {
		s.entries = s.entries[:start+len(rows)]
	}
	return nil
}

func (s *scroller) readRows(ctx context.Context, rows []row) ([]entry, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	elements, ids := make([]*browser.Element, len(rows)), make([]int64, len(rows))
	for i, r := range rows {
		elements[i], ids[i] = &browser.Element{Summary: browser.Summary{ID: r.ID}, Frame: s.box.Frame}, r.ID
	}
	themselves, err := s.Page.FindInEach(ctx, elements, target.Target{}, s.query(s.Args))
	if err != nil {
		return nil, err
	}
	for i, matches := range themselves {
		if matches.Count != 1 {
			return nil, browser.ErrPageChanged
		}
		elements[i] = matches.Elements[0]
	}
	outcomes, err := s.read(ctx, s.Args, elements)
	if err != nil {
		return nil, err
	}
	var after *view
	if err := s.box.Call(ctx, scripts.Function("measureRows"), &after, ids); err != nil {
		return nil, err
	}
	if after == nil || !slices.EqualFunc(rows, after.Rows, func(a, b row) bool { return a.Text == b.Text }) {
		return nil, browser.ErrPageChanged
	}
	entries := make([]entry, len(rows))
	for i, r := range rows {
		entries[i] = entry{r.Text, outcomes[i]}
	}
	return entries, nil
}
