package browser

import (
	"context"
	"slices"

	"github.com/rpa/rpa/internal/lang/target"
)

// elementsPerCall keeps one call well inside a step's timeout.
const elementsPerCall = 1000

// FindInEach is Find inside each of these elements.
func (s *Session) FindInEach(ctx context.Context, parents []*Element, t target.Target, query Query) ([]Matches, error) {
	all := make([]Matches, 0, len(parents))
	if len(t.Frames()) > 0 || slices.ContainsFunc(parents, func(parent *Element) bool { return parent.Frame != parents[0].Frame }) {
		for _, query.Inside = range parents {
			found, err := s.Find(ctx, t, query)
			if err != nil {
				return nil, err
			}
			all = append(all, found)
		}
		return all, nil
	}
	for some := range slices.Chunk(parents, elementsPerCall) {
		found, err := some[0].Frame.findFrom(ctx, some, t, query)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}
