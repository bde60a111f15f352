package goal

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/pkg/spec"
)

// checkSavedStep waits for a step's target, and holds the step to the same guards as the model.
func (g *goalRun) checkSavedStep(ctx context.Context, step *spec.Step) error {
	if err := g.checkSavedValues(ctx, step); err != nil {
		return err
	}
	written := cmp.Or(step.Args.Get("target"), step.Args.Get("within"))
	if written == nil {
		return nil
	}
	wanted, err := g.step.Eval.ResolveTarget(ctx, written.Spelled())
	if err != nil {
		return err
	}
	element, err := g.awaitSavedTarget(ctx, wanted.Target, step.Verb)
	for _, text := range slices.Concat(textsIn(step.Args.Get("value")), textsIn(step.Args.Get("option"))) {
		if err == nil {
			_, err = g.words.secrets.fillIn(ctx, element, text)
		}
	}
	return err
}

func textsIn(value *spec.Value) (texts []string) {
	if value == nil {
		return nil
	}
	for _, item := range value.Items {
		texts = append(texts, item.Text)
	}
	return append(texts, value.Text)
}

// checkSavedValues checks addresses, answers to dialogs, keys and files.
func (g *goalRun) checkSavedValues(ctx context.Context, step *spec.Step) error {
	for key, where := range map[string]string{"url": "an address", "accept": "a dialog", "key": "a key press", "files": "a file's name"} {
		for _, text := range textsIn(step.Args.Get(key)) {
			if err := g.words.secrets.refuse(text, where); err != nil {
				return err
			}
		}
	}
	if address := step.Args.Get("url"); address != nil {
		absolute, err := g.step.Run.Address(address.Text)
		if err == nil {
			_, err = g.watch.address(absolute)
		}
		return err
	}
	if step.Verb != "upload" {
		return nil
	}
	paths, err := g.step.Flow.Files(ctx, step.Args.Get("files"))
	for _, path := range paths {
		if absolute, _ := filepath.Abs(path); !slices.Contains(slices.Collect(maps.Values(g.words.files)), absolute) {
			err = errors.Join(err, fatal{fault.Failed("a saved step uploads %s, which is not a file that the goal names", filepath.Base(path)).WithHint(forgetHint)})
		}
	}
	return err
}

func (g *goalRun) awaitSavedTarget(ctx context.Context, wanted target.Target, verb string) (*browser.Element, error) {
	var query browser.Query
	if verb == "upload" {
		query.Among = browser.All
	}
	var matches browser.Matches
	found, err := g.step.Await(ctx, func() (found bool, err error) {
		matches, err = g.page.Find(ctx, wanted, query)
		if err != nil || matches.Count != 1 || wanted.Exact && wanted.Within == nil {
			return matches.Count > 0, err
		}
		var facts elementFacts
		err = matches.Elements[0].Call(ctx, readFacts, &facts)
		return matchesWhole(wanted, facts), err
	})
	switch {
	case err != nil:
		return nil, err
	case !found:
		return nil, fault.Failed("%w in %s", errGone, g.step.Timeout)
	}
	return matches.Elements[0], nil
}

// matchesWhole refuses an element that a saved locator finds by only part of its name or its row's words.
// Delete is not Delete account, and the row of PO-100 is not that of PO-1004.
func matchesWhole(wanted target.Target, facts elementFacts) bool {
	row := cmp.Or(wanted.Within, &wanted).HasText
	if row != "" && strings.Contains(fold(facts.RowText), fold(row)) && !hasWords(facts.RowText, row) {
		return false
	}
	words, names := wanted.OwnWords(), facts.Names
	for attribute, text := range map[string]string{"placeholder": wanted.Placeholder, "alt": wanted.Alt, "title": wanted.Title} {
		if text != "" {
			names = []string{facts.Attributes[attribute]}
		}
	}
	if words == "" && slices.Contains([]string{"button", "link", "menuitem", "tab", "option"}, wanted.Role) {
		words = wanted.HasText
	}
	return wanted.Exact || words == "" || slices.ContainsFunc(names, func(name string) bool { return isSameName(words, name) })
}

// trailingCount is the (3) of Inbox (3), which a locator leaves out.
var trailingCount = regexp.MustCompile(`\s*\(\d+\+?\)\s*$`)

// shortestCutName is the length from which a locator's words may be the beginning of a longer name.
const shortestCutName = 40

func isSameName(words, name string) bool {
	bare := func(text string) string {
		return strings.Join(strings.FieldsFunc(fold(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }), " ")
	}
	if utf8.RuneCountInString(words) >= shortestCutName {
		return strings.HasPrefix(bare(name), bare(words))
	}
	return bare(words) == bare(name) || bare(words) == bare(trailingCount.ReplaceAllString(name, ""))
}
