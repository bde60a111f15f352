package spec

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/internal/lang/selector"
	"github.com/rpa/rpa/internal/lang/target"
)

var (
	nameShape     = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	notInName     = regexp.MustCompile(`[^\pL\pN_]+`)
	idShape       = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_-]*$`)
	envShape      = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.-]*$`)
	timezoneShape = regexp.MustCompile(`^([A-Za-z]+(/[\w+-]+)+|[A-Za-z][A-Za-z0-9-]+)$`)
	bareHost      = regexp.MustCompile(`^(www\.[\w.-]+|[\w.-]+\.(com|org|net|io|dev)|localhost|\d+(\.\d+){3})(:\d+)?([/?]|$)`)
)

func asName(text string) string {
	name := notInName.ReplaceAllString(strings.TrimPrefix(text, "vars."), "_")
	if !nameShape.MatchString(name) {
		return "_" + name
	}
	return name
}

// formats give the message and the hint for a text without ${{ }}, or no message where it is fine.
var formats = map[Format]func(text string) (message, hint string){
	FormatKey:     checkKey,
	FormatURL:     checkURL,
	formatBaseURL: checkBaseURL,
	formatOrigin:  checkOrigin,
	FormatPattern: func(text string) (string, string) {
		if problem := target.CheckPattern(text); problem != nil {
			return problem.Message, problem.Hint
		}
		return "", ""
	},
	FormatTable: func(text string) (string, string) {
		known := slices.Contains([]string{".csv", ".xlsx", ".json", ".jsonl", ".ndjson"}, strings.ToLower(path.Ext(text)))
		return unless(known, "the name %q does not say which format to write", text), "end it in .csv, .xlsx, .json or .jsonl"
	},
	FormatMessage: func(text string) (string, string) {
		_, err := time.ParseDuration(text)
		return unless(err != nil && strings.Trim(text, "0123456789. ") != "", "%q is not a message for a person", text), "to wait for a time, write wait: 2s"
	},
	formatIMAP: func(text string) (string, string) {
		// The text is not quoted, as it may hold a password.
		if parsed, err := url.Parse(text); err != nil || parsed.Scheme != "imap" && parsed.Scheme != "imaps" || parsed.Hostname() == "" || parsed.User != nil {
			return "this is not the address of an IMAP server", "write it as imaps://mail.example.com, without the user"
		}
		return "", ""
	},
	formatID: func(text string) (string, string) {
		return unless(idShape.MatchString(text), "%q cannot be an id", text), "use letters, digits, - and _; other words go in description"
	},
	formatEnv: func(text string) (string, string) {
		return unless(envShape.MatchString(text), "%q is not the name of an environment variable", text), "give the name alone, such as PORTAL_USER"
	},
	formatTimezone: func(text string) (string, string) {
		return unless(timezoneShape.MatchString(text), "%q is not the name of a time zone", text), "use an IANA name, such as America/New_York or UTC"
	},
	formatLocale: func(text string) (string, string) {
		_, err := language.Parse(text)
		return unless(err == nil && !strings.Contains(text, "_"), "%q is not a locale", text), "write a language and a region, such as en-GB or de-DE"
	},
}

func unless(fine bool, format, text string) string {
	if fine {
		return ""
	}
	return fmt.Sprintf(format, shorten(text))
}

// format reports whether a text is spelled as its field needs.
func (r *reader) format(v *Value, field *Field, name string) bool {
	check := formats[field.Format]
	switch {
	case field.Format == formatSelector:
		return r.checkSelector(v, name, field.Name == "selector")
	case field.Format == formatRegex:
		return r.accept(v, target.CheckRegex(withPlaceholders(v.Text)))
	case field.Format == formatName:
		return r.checkName(v.Text, v.Pos)
	case check == nil || expr.IsTemplate(v.Text):
		return true
	}
	message, hint := check(v.Text)
	if message != "" {
		r.report(v.Pos, message, hint)
	}
	return message == ""
}

// accept reports a value's mistake, if it has one.
func (r *reader) accept(v *Value, mistake *fault.Error) bool {
	if mistake != nil {
		r.report(v.Pos, strings.ReplaceAll(mistake.Message, placeholder, "${{ ... }}"), strings.ReplaceAll(mistake.Hint, placeholder, "${{ ... }}"))
	}
	return mistake == nil
}

// placeholder stands for a value that is not known yet. It is a noncharacter, so no real text holds one.
const placeholder = "\uFDD0"

func withPlaceholders(template string) string {
	parts, _ := expr.Scan(template) // A broken template was reported before.
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(cmp.Or(part.Text, placeholder))
	}
	return text.String()
}

func (r *reader) checkSelector(v *Value, name string, ofElement bool) bool {
	parts, _ := expr.Scan(v.Text) // A broken template was reported before.
	mistake := selector.Check(expr.Pieces(parts))
	switch {
	case mistake == nil:
		return r.accept(v, target.CheckWords("selector", withPlaceholders(v.Text)))
	case !errors.Is(mistake, selector.ErrProse):
	case !ofElement:
		mistake.Hint = `select the iframe, as in "#payment" or "iframe[title=Payment]"`
	case name == "scroll" && slices.Contains([]string{"up", "down", "left", "right"}, v.Text):
		mistake.Hint = "write scroll: {direction: " + v.Text + "}"
	case name == "selector":
		mistake.Hint = "for an element with this text, write text: " + target.Scalar(shorten(v.Text))
	default:
		mistake.Hint = fmt.Sprintf("for an element with this text, write %s: {text: %s}", name, target.Scalar(shorten(v.Text)))
	}
	r.report(v.Pos, shorten(mistake.Message), mistake.Hint)
	return false
}

func explainChoice(v *Value, field *Field, name string) (message, hint string) {
	switch field.Format {
	case formatRole:
		return describe(v) + " is not an ARIA role", target.RoleHint(v.Text)
	case formatDevice:
		return "Playwright knows no device " + describe(v), suggest.Hint(v.Text, field.Choices, "it knows")
	}
	if meant := suggest.Closest(v.Text, field.Choices); meant != "" {
		hint = "did you mean " + meant + "?"
	}
	return fmt.Sprintf("%s must be %s, not %s", name, suggest.List(field.Choices, "or"), describe(v)), hint
}

func checkURL(text string) (message, hint string) {
	if match := bareHost.FindStringSubmatch(text); match != nil {
		scheme := "https://"
		if match[1] == "localhost" || match[3] != "" {
			scheme = "http://"
		}
		return fmt.Sprintf("%q has no scheme, so it would be read as a path", shorten(text)), "write " + scheme + shorten(text)
	}
	return "", ""
}

func checkBaseURL(text string) (message, hint string) {
	if parsed, err := url.Parse(text); err == nil && (parsed.Host != "" || parsed.Scheme == "file") && parsed.Scheme != "" {
		return "", ""
	}
	return fmt.Sprintf("%q is not a whole URL", shorten(text)), "start it with https:// or http://"
}

func checkOrigin(text string) (message, hint string) {
	parsed, err := url.Parse(text)
	message = fmt.Sprintf("%q is not an origin", shorten(text))
	switch {
	case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
		return message, "write a scheme and a host, such as https://portal.example.com"
	case strings.Contains(parsed.Host, "*"):
		return message, "list each host: there are no wildcards"
	case strings.Trim(parsed.Path, "/") != "" || parsed.RawQuery != "" || parsed.User != nil:
		return message, fmt.Sprintf("an origin has no path: write %s://%s", parsed.Scheme, parsed.Host)
	}
	return "", ""
}
