package goal

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
)

// wording is a goal's text, and what that text entitles the model to.
type wording struct {
	// text is for the model: values are filled in, and secrets stay as placeholders.
	text string
	// literal is the author's own words, with a line break for each ${{ }}.
	literal string
	values  []expr.Part
	secrets *secrets
	// files are the paths of those that the goal names, by the name that it gives.
	files map[string]string
}

func placeholder(expr string) string { return "${{ " + expr + " }}" }

func readWording(ctx context.Context, s *stepenv.Step) (*wording, error) {
	parts, err := s.Eval.RenderParts(ctx, s.Spec.Args.Get("task").Text)
	if err != nil {
		return nil, err
	}
	words := &wording{secrets: newSecrets(s), files: map[string]string{}}
	for _, part := range parts {
		switch {
		case part.Expr == "":
			words.text += part.Text
			words.literal += part.Text
			continue
		case namesSecret.MatchString(part.Expr) || s.Run.Redactor.Text(part.Text) != part.Text:
			words.text += words.secrets.name(part.Expr)
		default:
			words.text += part.Text
			words.values = append(words.values, part)
		}
		words.literal += "\n"
	}
	words.findFiles(s)
	return words, nil
}

// pathLike is a quoted text, or a word with a dot inside it.
var pathLike = regexp.MustCompile("\"([^\"\n]+)\"|`([^`\n]+)`|'([^'\n]+\\.\\w+)'|([^\\s\"'`(),;]*\\.\\w+)")

// findFiles lets no value name a file outside the flow's folder, unless the run's own user gave it or the run made it.
func (w *wording) findFiles(s *stepenv.Step) {
	var names []string
	for _, match := range pathLike.FindAllStringSubmatch(w.text, -1) {
		names = append(names, strings.Join(match[1:], ""))
	}
	for _, value := range w.values {
		names = append(names, value.Text)
	}
	for _, name := range names {
		path := s.Spec.Pos.Resolve(name)
		if s.Run.Made[name] {
			path = name
		} else if !s.Run.Trusted[name] && !strings.Contains(w.literal, name) && !w.mayName(name) {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			w.files[name], _ = filepath.Abs(path)
		}
	}
}

// mayName is for a name that a value had a hand in. It has to be a whole value or lie in a folder that the author wrote.
func (w *wording) mayName(name string) bool {
	if _, err := stepenv.Confine("", name); err != nil {
		return false
	}
	return !slices.ContainsFunc(w.values, func(value expr.Part) bool { return value.Text != name && strings.Contains(value.Text, name) })
}

func (w *wording) fileNames() []string { return slices.Sorted(maps.Keys(w.files)) }
