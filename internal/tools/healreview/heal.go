// Package healreview shows the heals that lock files hold, and accepts them into the flows' text or rejects them.
package healreview

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/spec"
)

// Heal is a heal from a lock file with the step that it is for.
type Heal struct {
	*lockfile.Heal
	Step   *spec.Step
	Field  string
	Origin lockfile.Origin
	// Problem says why it cannot be written into the flow. Plan sets it.
	Problem string
}

// String says where the heal is, how it was found, and what a reviewer should know before accepting it.
func (h Heal) String() string {
	site := ""
	if h.Origin != lockfile.BaseURL {
		site = " on " + string(h.Origin)
	}
	text := fmt.Sprintf("%s: %s heal%s: %s", h.Step.Pos, h.By, site, h.Reason)
	if h.Problem != "" {
		return fmt.Sprintf("%s\n  cannot be written, because %s\n  new target: %s", text, h.Problem, h.To)
	}
	if h.To.Nth != nil {
		text += "\n  caution: only its position tells it from others; in the flow, prefer within and has_text"
	}
	return text
}

// Review is the locks of some flows and of their sessions.
type Review struct {
	flows []*spec.Flow
	locks map[*spec.Flow]*lockfile.File
	// origin, unless empty, leaves out the heals of other origins.
	origin lockfile.Origin
}

// Open reads the flows' locks. An origin, which may be empty, is "base_url" or an address.
func Open(flows []*spec.Flow, origin string) (*Review, error) {
	r := &Review{locks: map[*spec.Flow]*lockfile.File{}, origin: lockfile.Origin(origin)}
	if strings.Contains(origin, "://") {
		r.origin = lockfile.OriginOf(origin, "")
	} else if origin != "" && r.origin != lockfile.BaseURL {
		return nil, fault.BadUsage("%q is not an origin", origin).WithHint("give base_url, or an address such as https://example.com")
	}
	seen := map[string]bool{}
	for _, first := range flows {
		for flow := first; flow != nil && !seen[safefile.Real(flow.File)]; flow = flow.Session {
			seen[safefile.Real(flow.File)] = true
			file, err := lockfile.Read(flow)
			if err != nil {
				return nil, err
			}
			r.flows, r.locks[flow] = append(r.flows, flow), file
		}
	}
	return r, nil
}

// stepPosition names a step by where it is written, which is the same through every flow that uses it.
type stepPosition struct {
	file      string
	line, col int
}

func positionOf(step *spec.Step) stepPosition {
	return stepPosition{safefile.Real(step.Pos.File), step.Pos.Line, step.Pos.Col}
}

// healsOf lists a step's heals in a fixed order.
func (r *Review) healsOf(file *lockfile.File, step *spec.Step) []Heal {
	entry := file.Entry(step)
	if entry == nil {
		return nil
	}
	var heals []Heal
	for _, field := range slices.Sorted(maps.Keys(entry.Targets)) {
		recorded := entry.Targets[field].Heals
		for _, origin := range slices.Sorted(maps.Keys(recorded)) {
			if r.origin == "" || r.origin == origin {
				heals = append(heals, Heal{Heal: recorded[origin], Step: step, Field: field, Origin: origin})
			}
		}
	}
	return heals
}

// Reject forgets the heals of the named step, and bans their locators for it.
func (r *Review) Reject(name string) ([]Heal, error) {
	var rejected []Heal
	wanted := func(file *lockfile.File, step *spec.Step) bool { return len(r.healsOf(file, step)) > 0 }
	err := r.change(name, "heal", wanted, func(file *lockfile.File, step *spec.Step) {
		for _, heal := range r.healsOf(file, step) {
			element := file.Entry(step).Targets[heal.Field]
			delete(element.Heals, heal.Origin)
			if !element.Rejects(heal.To) {
				element.Rejected = append(element.Rejected, heal.To)
			}
			rejected = append(rejected, heal)
		}
	})
	return rejected, err
}

// Forget drops all that the locks hold for the named step, and gives that step.
func (r *Review) Forget(name string) (forgotten *spec.Step, err error) {
	wanted := func(file *lockfile.File, step *spec.Step) bool { return file.Entry(step) != nil }
	err = r.change(name, "entry in the lock file", wanted, func(file *lockfile.File, step *spec.Step) {
		file.Forget(step)
		forgotten = step
	})
	return forgotten, err
}

// change finds the one wanted step with this name, and edits it in every lock that has it.
func (r *Review) change(name, noun string, wanted func(*lockfile.File, *spec.Step) bool, edit func(*lockfile.File, *spec.Step)) error {
	matches := map[*spec.Flow]*spec.Step{}
	spots := map[stepPosition]*spec.Step{}
	for _, flow := range r.flows {
		for _, step := range r.locks[flow].Steps() {
			if isNamed(step, name) && wanted(r.locks[flow], step) {
				matches[flow], spots[positionOf(step)] = step, step
			}
		}
	}
	if err := onlyOne(name, noun, spots); err != nil {
		return err
	}
	for flow, step := range matches {
		if err := lockfile.Update(flow, func(file *lockfile.File) error { edit(file, step); return nil }); err != nil {
			return err
		}
	}
	return nil
}

func onlyOne(name, noun string, spots map[stepPosition]*spec.Step) error {
	if len(spots) == 0 {
		return fault.BadUsage("%q names no step that has a recorded %s", name, noun).
			WithHint("name a step by its id, its line, or FILE:LINE; rpa heal with no flag lists the heals")
	}
	if len(spots) == 1 {
		return nil
	}
	var places []string
	for _, step := range spots {
		places = append(places, step.Pos.String())
	}
	slices.Sort(places)
	return fault.BadUsage("%q names %d steps: %s", name, len(spots), strings.Join(places, ", ")).WithHint("give one of those places")
}

// isNamed takes a step's id or line, either of them after "FILE:", or its whole position.
func isNamed(step *spec.Step, name string) bool {
	line := strconv.Itoa(step.Pos.Line)
	for _, own := range []string{line, step.ID, line + ":" + strconv.Itoa(step.Pos.Col)} {
		file, found := strings.CutSuffix(name, ":"+own)
		if own != "" && (name == own || found && (file == filepath.Base(step.Pos.File) || safefile.Real(file) == safefile.Real(step.Pos.File))) {
			return true
		}
	}
	return false
}
