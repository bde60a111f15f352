package catalog

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
)

// IsSecretName reports whether an input holds a password or the like. It goes by the last word, so that new_password is secret and password_hint is not.
func IsSecretName(name string) bool {
	start := strings.LastIndexFunc(name, func(r rune) bool { return r == '_' || r == '-' }) + 1
	for i, r := range name {
		if i > start && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			start = i
		}
	}
	whole := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(strings.TrimRight(name, "_0123456789")))
	return whole == "pass" || slices.Contains([]string{"pw", "pwd", "pin", "otp", "totp", "cvv", "cvc"}, strings.ToLower(name[start:])) ||
		slices.ContainsFunc([]string{"password", "passwd", "passphrase", "passcode", "secret", "token", "apikey", "secretkey", "privatekey"},
			func(word string) bool { return strings.HasSuffix(whole, word) })
}

// Redactor knows the values of the flow's own secrets, and of the secret ones among the inputs.
func (c *Catalog) Redactor(flow *Flow, inputs ...map[string]any) *secret.Redactor {
	var known secret.Redactor
	for _, given := range inputs {
		for name, value := range given {
			if slices.Contains(flow.Secret, name) {
				known.Add(expr.Format(value))
			}
		}
	}
	for _, file := range withRelated(flow.Spec) {
		for _, declared := range file.Secrets {
			content, _ := os.ReadFile(declared.File) // The run reports a missing secret.
			known.Add(strings.TrimSpace(string(content)))
			known.Add(c.Getenv(declared.Env))
		}
	}
	return &known
}

// fixedInputs finds the inputs that decide where the flow's secrets go, or which login it uses.
func fixedInputs(flow *spec.Flow) map[string]string {
	fixed := map[string]string{}
	for owner := flow; owner != nil; owner = owner.Session {
		settings := map[string]*spec.Value{"base_url": owner.BaseURL, "mailbox": owner.Mailbox.Get("imap")}
		for _, key := range []string{"proxy", "storage_state", "client_certificate"} {
			settings[key] = owner.Browser.Get(key)
		}
		for key, value := range settings {
			words := wordsInExpressions(value)
			for _, input := range owner.Inputs {
				if slices.Contains(words, "inputs") && slices.Contains(words, input.Name) {
					fixed[input.Name] = key
				}
			}
		}
	}
	return fixed
}

func wordsInExpressions(value *spec.Value) (words []string) {
	if value == nil {
		return nil
	}
	for _, entry := range value.Entries {
		words = append(words, wordsInExpressions(entry.Value)...)
	}
	parts, _ := expr.Scan(value.Text) // The flow is valid.
	for _, part := range parts {
		words = append(words, strings.FieldsFunc(part.Expr, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })...)
	}
	return words
}
