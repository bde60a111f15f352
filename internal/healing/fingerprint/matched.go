package fingerprint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/lazy"
)

// The checks here are for an element that a locator does match, so they refuse only what is plainly wrong. Each returns
// why the element must not be acted on, or "".

// CheckSavedHeal compares what a saved heal's locator matches now with the healed element's own fingerprint.
// Other data on the page passes; a neighbour that has moved into the element's place does not.
func (f Fingerprint) CheckSavedHeal(described Description, run Run) string {
	o := f.original(run)
	c := o.candidate(o.comparable(described))
	if o.Part && !c.control.Part && (c.traits.family != Press || o.onlyHolder(c) != "") {
		return fmt.Sprintf("it only held %s", o)
	}
	return cmp.Or(o.drift(c), o.isLookAlike(c))
}

// KnownByName reports whether any element with this role, tag and name is the healed one, so that it need not be described.
// That does not hold where a look-alike of that tag would fail CheckSavedHeal if it took the name.
func (f Fingerprint) KnownByName() bool {
	if f.Outdated() || f.Part || f.Name == "" || len(f.Values) > 0 {
		return false
	}
	o := f.original(Run{})
	return !slices.ContainsFunc(o.lookAlikes, func(other traits) bool {
		renamed := other
		renamed.name = o.own.name
		return other.isTwinOf(o.own) || other.tag == f.Tag && score(other, renamed)-score(o.own, renamed) >= minLead
	})
}

// CheckDrift checks what a positional selector matches now. Rows of one list whose data changed pass.
func (f Fingerprint) CheckDrift(described Description, run Run) string {
	o := f.original(run)
	if described.Whole != nil && !o.Part {
		described.Control = *described.Whole
	}
	return o.drift(o.candidate(described.Control))
}

// CheckOpposite checks a match by part of a name: wanted is the locator's text, and name the element's whole name.
func CheckOpposite(wanted, name string) string {
	part, whole := phrase(wanted), phrase(name)
	before, after, found := strings.Cut(whole, part)
	denied := found && !isNegative(part) && (denialBefore().MatchString(before) || denialAfter().MatchString(after))
	if denied || prefixNegates(whole, part) {
		return fmt.Sprintf("it means the opposite of %q", wanted)
	}
	return ""
}

// Acts reports whether a control does something to the site, so that more words in its name may make it another control:
// Delete and Delete account. A link that leads somewhere more often gains a count.
func Acts(role, name string) bool {
	return role == "button" || role == "menuitem" || isCommand(name) && (role == "link" || role == "clickable" || role == "")
}

// GainedWords reports whether a name has words that it lacked before, other than a count or a shortcut.
func GainedWords(before, now string) bool {
	return len(setOf(coreName(now)).minus(union(setOf(before), numbersOf(now), fillers, padding))) > 0
}

// Only a "not" right next to the locator's words negates them: "No account? Register" still registers.
var (
	denialBefore = lazy.Regexp(`(n t| (not|never|dont|no|stop|nicht|pas|não|не|لا|عدم|إلغاء|不|不 要|取 消))$`)
	denialAfter  = lazy.Regexp(`^(し な い|せ ず|解 除|취소|해제) $`)
)

func (o original) drift(c candidate) string {
	if c.traits.family != o.own.family {
		return fmt.Sprintf("another kind of control than %s", o)
	}
	if o.isData(c) {
		return ""
	}
	if reason := o.otherMeaning(c); reason != "" || !o.plainlyDiffers(c) {
		return reason
	}
	return fmt.Sprintf("it is another control than %s", o)
}

// isData reports whether a control is named after its row's data, as the title of a search result is.
func (o original) isData(c candidate) bool {
	if !o.Listed || !c.control.Listed || o.Tag != c.control.Tag {
		return false
	}
	if o.Name == "" {
		return o.own.family != Press && o.Cells != ""
	}
	if o.hasTwin() && o.Role == "button" || isCommand(o.Name) || isCommand(c.control.Name) {
		return false
	}
	return o.Cells != "" || o.Role == "link" || o.Role == "element" || o.Role == "option" || o.own.family == Checkbox || o.own.family == Radio
}

// isCommand reports whether a name is short and starts with what it does, as "Delete" and "Edit user" do.
func isCommand(name string) bool {
	words := split(bareName(name))
	return len(words) > 0 && len(words) <= 2 && actions.has(hash(words[0]))
}

func (o original) plainlyDiffers(c candidate) bool {
	was, now := o.own.names(), c.traits.names()
	if len(was) == 0 || len(now) == 0 {
		return len(o.own.icon) > 0 && len(c.traits.icon) > 0 && !o.own.icon.equals(c.traits.icon) && o.otherWords(c) != ""
	}
	if was[0].equals(now[0]) || was[0].minus(numbersOf(o.Name)).equals(now[0].minus(numbersOf(c.control.Name))) {
		return false
	}
	sameAction := was[0].shared(now[0]) > 0 && slices.Equal(was[0].minus(was[0].minus(actions)), now[0].minus(now[0].minus(actions)))
	if o.Listed && sameAction && o.own.family == Press {
		return false // "Edit Ann" has become "Edit Bob".
	}
	if slices.ContainsFunc(o.lookAlikes, func(other traits) bool { return len(other.names()) > 0 && other.names()[0].equals(now[0]) }) {
		return true
	}
	sameID := o.own.ids.equals(c.traits.ids) || o.Role == "link" && o.own.refs.equals(c.traits.refs)
	return !sameAction && o.otherWords(c) != "" && (!sameID || isCommand(c.control.Name))
}
