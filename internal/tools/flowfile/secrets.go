package flowfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/secret"
)

// Secrets names the passwords that were typed, and keeps them out of the flow. Its zero value knows none.
type Secrets struct {
	// Names are in the order in which they were added.
	Names []string
	// Redactor finds the passwords inside other text.
	Redactor secret.Redactor
	byValue  map[string]string
}

// Add gives a password a name, unless it has one: password, password_2 and so on.
func (s *Secrets) Add(value string) {
	s.Name(value)
	s.Redactor.Add(value)
}

// Name is Add for a password that is not looked for inside other text, such as one that is still being typed.
func (s *Secrets) Name(value string) {
	if value == "" || s.byValue[value] != "" {
		return
	}
	name := "password"
	if slices.Contains(s.Names, name) {
		name = fmt.Sprint("password_", len(s.Names)+1)
	}
	if s.byValue == nil {
		s.byValue = map[string]string{}
	}
	s.byValue[value] = name
	s.Names = append(s.Names, name)
}

// Literal is [Literal] with each password replaced by its secret, also inside other words, as admin is in
// admin@example.com. One that is encoded becomes [secret.Mask].
func (s *Secrets) Literal(text string) string {
	if name := s.byValue[text]; name != "" {
		return reference(name)
	}
	written, from := "", 0
	for _, span := range s.Redactor.Spans(text) {
		if name := s.byValue[text[span.From:span.To]]; name != "" {
			written += Literal(s.Redactor.Text(text[from:span.From])) + reference(name)
			from = span.To
		}
	}
	return written + Literal(s.Redactor.Text(text[from:]))
}

// Text is [Text] by way of [Secrets.Literal].
func (s *Secrets) Text(text string) string { return Scalar(s.Literal(text)) }

// Variable is the environment variable that a secret is read from.
func Variable(name string) string { return strings.ToUpper(name) }

func reference(name string) string { return "${{ secrets." + name + " }}" }
