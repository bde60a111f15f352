package goal

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
)

// goalText is a goal's text, and the secrets and files that it lets the model use.
type goalText struct {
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

func readGoalText(ctx context.Context, s *stepenv.Step) (*goalText, error) {
	parts, err := s.Eval.RenderParts(ctx, s.Spec.Args.Get("task").Text)
	if err != nil {
		return nil, err
	}
	words := &goalText{secrets: newSecrets(s), files: map[string]string{}}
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

func pathsIn(text string) (names []string) {
	for _, match := range pathLike.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.Join(match[1:], ""))
	}
	return names
}

// findFiles lists the files that the model may upload.
func (w *goalText) findFiles(s *stepenv.Step) {
	names := pathsIn(w.text)
	for _, value := range w.values {
		names = append(names, value.Text)
	}
	for _, name := range names {
		path := s.Spec.Pos.Resolve(name)
		if s.Run.Made[name] {
			path = name
		} else if !s.Run.Trusted[name] && !slices.Contains(pathsIn(w.literal), name) && !w.valuesMayName(s, name) {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			w.files[name], _ = filepath.Abs(path)
		}
	}
}

// authorsPart matches a name in which the author wrote the folder or the extension. A line break stands for each value.
var authorsPart = regexp.MustCompile(`^[^\n]*[^\n./]/|\.\w+$`)

// valuesMayName is for a name that is or holds a value. It must stay inside the flow's folder. An input, such as a
// table's cell, may name any file there. Text from a page may only complete a name, as in invoices/${{ vars.name }}.
func (w *goalText) valuesMayName(s *stepenv.Step, name string) bool {
	if _, err := stepenv.Confine("", name); err != nil {
		return false
	}
	// As in ConfineRead, a server's caller names files only in a folder that the author wrote.
	if folder, _ := filepath.Split(name); s.Run.UntrustedInputs && (filepath.Clean(folder) == "." || strings.Contains(name, "..") || !strings.Contains(w.literal, folder+"\n")) {
		return false
	}
	pattern, fromPage := name, false
	for _, value := range w.values {
		if value.Text != name && strings.Contains(value.Text, name) {
			return false
		}
		if value.Text == "" || !strings.Contains(pattern, value.Text) {
			continue
		}
		pattern = strings.Replace(pattern, value.Text, "\n", 1)
		if !s.Run.Trusted[value.Text] && !isInput(s, value) {
			if fromPage = true; strings.ContainsAny(value.Text, `/\`) || strings.HasPrefix(value.Text, ".") {
				return false
			}
		}
	}
	return !fromPage || strings.Contains(w.literal, pattern) && authorsPart.MatchString(pattern)
}

var readsMoreThanInputs = regexp.MustCompile(`\b(vars|page)\b|\(`)

// isInput reports whether a value comes from the job's inputs. A used flow's own inputs may have come from a page.
func isInput(s *stepenv.Step, value expr.Part) bool {
	for _, input := range s.Run.Inputs {
		members, _ := input.([]any)
		if slices.ContainsFunc(append(slices.Clip(members), input), func(member any) bool { return fmt.Sprint(member) == value.Text }) {
			return true
		}
	}
	return reflect.DeepEqual(s.Eval.Inputs, s.Run.Inputs) && !readsMoreThanInputs.MatchString(value.Expr)
}

func (w *goalText) fileNames() []string { return slices.Sorted(maps.Keys(w.files)) }
