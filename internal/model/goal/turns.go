package goal

import (
	"crypto/sha256"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/vision"
)

// choice is a list of actions and the page that they were chosen on. The picture is part of it, since only that shows a canvas change.
type choice struct {
	actions, url string
	picture      [sha256.Size]byte
}

// takeTurn is called before each request for actions.
func (g *goalRun) takeTurn() error {
	if limit := g.step.Args.Int("max_turns"); g.turns >= limit {
		return g.notReached("the goal was not reached in %d turns (max_turns)", limit).WithHint("raise max_turns, or split the goal")
	}
	g.turns++
	return nil
}

// timesChosen counts this choice too.
func (g *goalRun) timesChosen(actions any, on vision.View) int {
	key := choice{jsonvalue.JSON(actions), on.URL, sha256.Sum256(on.PNG)}
	g.choices[key]++
	return g.choices[key]
}

func (g *goalRun) loops(actions string) error {
	return g.notReached("the model is in a loop: it repeats itself on an unchanged page").With("repeated", actions)
}
