// Package fieldtext decides whether a field's content means what a flow asked for, and how else a person might type it.
// It knows nothing of the browser.
package fieldtext

import (
	"slices"
	"strings"
	"unicode"
)

// Kind is how a field keeps its text.
type Kind string

// The kinds of field.
const (
	// Plain is an input or a textarea.
	Plain Kind = "plain"
	// Rich is an editor that makes paragraphs and lists of its text.
	Rich Kind = "rich"
	// Code is an editor in which indentation counts.
	Code Kind = "code"
)

// Field is what a page shows of a field.
type Field struct {
	Content string
	Kind    Kind
	// Type and Placeholder are an input's attributes.
	Type, Placeholder string
	// Before is the content before the step. Blank is what stays when the field is cleared, if that was tried.
	Before, Blank string
	// Boxes are the contents of this box and of those that follow it, where each takes a part of one code.
	Boxes []string
	// Beside are the texts that are drawn in the field's own frame, such as tags or a country code.
	Beside []string
	// Suggests is set for a field that completes its text from a list.
	Suggests bool
}

// Means reports whether the field holds the text, in whatever format. Lost, changed or reordered characters are not a format.
func Means(asked string, f Field) bool {
	switch {
	case asked == f.Content:
		return true
	case f.Kind == Rich || f.Kind == Code:
		return sameDocument(asked, f) || f.holdsTags(asked)
	case IsPicker(f.Type):
		return samePickerValue(asked, f)
	case f.inBoxes(asked):
		return true
	case f.Type == "password":
		return strings.TrimSpace(asked) == f.Content || isDigits(significant(asked)) && sameText(asked, Field{Content: f.Content})
	}
	asked, f.Content = clean(asked), clean(f.Content)
	switch {
	case asked == f.Content:
		return true
	case asked == "":
		return f.isBlank(f.Content)
	case f.holdsTags(asked) || coversDigits(asked, f.Content):
		return true
	}
	for _, rule := range []func(string, Field) (same, applies bool){samePhone, sameDate, sameTime, sameNumber} {
		if same, applies := rule(asked, f); applies {
			return same
		}
	}
	return f.Type != "number" && sameText(asked, f)
}

// AfterTyping lists what a field may mean once text was typed between head and tail. The first is the one to aim for.
func AfterTyping(head, text, tail string, f Field) []string {
	joined := head + text + tail
	if f.isBlank(clean(head+tail)) || isNumber(head+tail) && isNumber(text) && !isNumber(joined) {
		return []string{text, joined}
	}
	// Some fields select their content as they get the focus, so that keys replace it.
	return []string{joined, text}
}

// HasTyped reports whether an editor shows what was typed. It may turn punctuation into headings, lists or pictures.
func HasTyped(text string, f Field) bool {
	typed, content := significant(text), significant(f.Content)
	return typed == "" || content == typed || strings.Count(content, typed) > strings.Count(significant(f.Before), typed) ||
		strings.Contains(content, typed) && f.Content != f.Before || f.holdsTags(text)
}

// ShowsPartOf reports whether an editor, which may draw only some of its lines, shows some of the text's.
func ShowsPartOf(text, drawn string) bool {
	// A long line may be drawn in part, and a very short one could be there by chance.
	const enough, byChance = 40, 3
	drawn = significant(drawn)
	lines, shown := 0, 0
	for line := range strings.Lines(text) {
		letters := []rune(significant(line))
		if len(letters) == 0 {
			continue
		}
		lines++
		if strings.Contains(drawn, string(letters[:min(len(letters), enough)])) || strings.Contains(drawn, string(letters[max(len(letters)-enough, 0):])) {
			if shown++; len(letters) > byChance {
				return true
			}
		}
	}
	return 2*shown >= lines || shown >= 10
}

// IsEmpty reports whether the content has no letter or digit.
func IsEmpty(content string) bool { return significant(content) == "" }

// Spellings lists the keys that may give the field this text, the likeliest first. Means must still judge what comes of them.
func Spellings(asked string, f Field) []string {
	spellings := []string{asked}
	switch {
	case f.Type == "number" || f.Type == "password" || asked == "":
	case datePattern.MatchString(asked):
		spellings = append(dateSpellings(asked, f), asked)
	case f.dialCode() != "" || strings.HasPrefix(asked, "+"):
		spellings = append(spellings, phoneSpellings(asked, f)...)
	case isNumber(asked):
		spellings = append(spellings, numberSpellings(asked, f)...)
	case isCode(asked):
		spellings = append(spellings, strings.Map(keepSignificant, asked))
	}
	var distinct []string
	for _, spelling := range spellings {
		if !slices.Contains(distinct, spelling) {
			distinct = append(distinct, spelling)
		}
	}
	return distinct
}

// Evades reports whether other keys only got past the field's check of the text, by being no number or date to it.
// First is what the field made of the text itself. If that has the text's digits, it was the separators that the field refused.
func Evades(asked, keys, first string, f Field) bool {
	wanted, held := strings.TrimLeft(significant(asked), "0"), strings.TrimLeft(significant(first), "0")
	sameDigits := held != "" && (strings.HasPrefix(wanted, held) || strings.HasPrefix(held, wanted))
	return keys != asked && f.Content == keys && !sameDigits && (!yearFirst(asked) || f.dateOrder() == "")
}

// isBlank reports whether the content is only what a field shows in place of a value: a mask, a zero, a unit or a country code.
func (f Field) isBlank(content string) bool {
	letters := significant(content)
	onlyUnit := !hasDigit(content) && hasDigit(f.Before) && content != clean(f.Before) && len(letters) <= longestUnit
	held, isAmount := parseNumber(content)
	return strings.Trim(letters, "0") == "" || isAmount && held.values[0] == "0" || onlyUnit ||
		letters == dialCode(content) || dateOrder(content) != ""
}

func (f Field) inBoxes(asked string) bool {
	for count := 2; count <= len(f.Boxes); count++ {
		joined := strings.Join(f.Boxes[:count], "")
		if joined == asked || f.Type != "password" && significant(joined) == significant(asked) && isCode(asked) || strings.EqualFold(joined, asked) {
			return true
		}
	}
	return false
}

// holdsTags reports whether each part of the text has become a tag. The last part may still be in the field.
func (f Field) holdsTags(asked string) bool {
	return slices.ContainsFunc([]string{"\n", ",;\n", ",;\n "}, func(separators string) bool {
		var parts []string
		for part := range strings.FieldsFuncSeq(asked, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			if part = fold(part); part != "" {
				parts = append(parts, part)
			}
		}
		if rest := fold(f.Content); rest != "" {
			if len(parts) == 0 || parts[len(parts)-1] != rest {
				return false
			}
			parts = parts[:len(parts)-1]
		}
		return len(parts) > 0 && !slices.ContainsFunc(parts, func(part string) bool {
			return !slices.ContainsFunc(f.Beside, func(tag string) bool { return fold(tag) == part })
		})
	})
}

// coversDigits reports whether the field hides a number but for its end, as in ***-**-6789.
func coversDigits(asked, content string) bool {
	const covers = "*•●"
	shown := []rune(strings.Map(func(r rune) rune {
		if strings.ContainsRune(covers, r) {
			return '*'
		}
		return keepSignificant(r)
	}, content))
	digits := significant(asked)
	return isDigits(digits) && strings.ContainsAny(content, covers) &&
		slices.EqualFunc([]rune(digits), shown, func(digit, shown rune) bool { return shown == '*' || shown == digit })
}

func sameDocument(asked string, f Field) bool {
	if f.Kind == Rich {
		return fold(asked) == fold(f.Content)
	}
	lines := func(text string) (kept []string) {
		for line := range strings.Lines(strings.NewReplacer("\u00a0", " ", "\u200b", "", "\ufeff", "").Replace(text)) {
			if line = strings.TrimRightFunc(line, unicode.IsSpace); line != "" {
				kept = append(kept, line)
			}
		}
		return kept
	}
	return slices.Equal(lines(asked), lines(f.Content))
}
