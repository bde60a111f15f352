package goal

import (
	"crypto/sha256"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/vision"
)

// attempt is a choice of actions on a page that looked just so. It takes pixels to see a canvas change.
type attempt struct {
	actions, url string
	picture      [sha256.Size]byte
}

// takeTurn is called before each request for actions.
func (g *pursuit) takeTurn() error {
	if limit := g.Args.Int("max_turns"); g.turns >= limit {
		return g.notReached("the goal was not reached in %d turns (max_turns)", limit).WithHint("raise max_turns, or split the goal")
	}
	g.turns++
	return nil
}

// timesChosen counts this choice too.
func (g *pursuit) timesChosen(actions any, on vision.View) int {
	choice := attempt{jsonvalue.JSON(actions), on.URL, sha256.Sum256(on.PNG)}
	g.attempts[choice]++
	return g.attempts[choice]
}

func (g *pursuit) loops(actions string) error {
	return g.notReached("the model is in a loop: it repeats itself on an unchanged page").With("repeated", actions)
}
