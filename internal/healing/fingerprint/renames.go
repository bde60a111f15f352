package fingerprint

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rpa/rpa/internal/base/lazy"
)

// otherWords vetoes a change of name unless something else on the page shows that the control is the same.
// Real renames are left to the model.
func (o original) otherWords(c candidate) string {
	var alike bool
	switch was, now := o.own.names(), c.traits.names(); {
	case o.isNamedByValue():
		alike = len(c.traits.name) == 0 && strings.Contains(c.control.Name, blank)
	case o.isOtherField(c) || o.isClockForCross(c):
	case o.isOnlyEditor(c):
		alike = true
	case len(was) > 0 && len(now) > 0 && o.own.family != c.traits.family && o.own.name.meaning().shared(c.traits.name.meaning()) == 0:
		// A column's header is not the checkbox beside it, so a name does not pass for a caption here.
		alike = o.own.caption.equals(c.traits.caption) || o.own.caption.equals(c.traits.name) && o.own.family == Press && c.traits.family == Select
	case len(was) > 0 && len(now) > 0:
		alike = o.sameName(c, was[0], now[0])
	case len(was) > 0:
		// If the name still stands beside an icon, the icon is something else that belongs to it.
		isBeside := o.own.family == Press && was[0].within(c.traits.near.meaning()) && !was[0].within(o.own.near.meaning())
		saysMore := was[0].within(positions) && len(c.traits.icon.iconMeaning().minus(was[0]).minus(expanders)) > 0 // Right is not "align right".
		alike = was[0].within(c.traits.ownWords()) && !saysMore || o.sameIcon(c) && !isBeside || o.sameField(c) || o.Name == "" && o.inSamePlace(c) || o.inSameCell(c)
	default:
		alike = o.sameWithoutName(c)
	}
	if alike {
		return ""
	}
	return fmt.Sprintf("it says something else than %s", o)
}

// A hint stands in brackets or, in a label for screen readers, after a stop: "Name: activate to sort".
var (
	bracketedHint = lazy.Regexp(`\s*[(（][^)）]*[)）][\s:*]*$`)
	spokenHint    = lazy.Regexp(`\s?[:.–—](\s+\S+){3,}$`)
)

// mainText is the name without a hint, whether style or punctuation marks that. It is "" if there is no hint.
func (c Control) mainText() string {
	if c.MainText != "" || !strings.ContainsAny(c.Name, "(（:.–—") {
		return c.MainText
	}
	short := bracketedHint().ReplaceAllString(c.Name, "")
	if !c.ShowsText {
		short = spokenHint().ReplaceAllString(short, "")
	}
	if short == c.Name {
		return ""
	}
	return short
}

// withoutExtras gives the original's name to a control that has it with a hint or count beside it, or with other spaces, as in "Full screen".
func (o original) withoutExtras(c Control) Control {
	if o.letters != "" && letters(c.Name) == o.letters {
		c.Name = o.Name
	}
	main := c.mainText()
	if main == "" {
		return c
	}
	short, whole := setOf(coreName(main)), setOf(coreName(c.Name))
	isCalled := func(name set) bool { return name.equals(short.meaning()) }
	if slices.ContainsFunc(o.own.names(), isCalled) && !whole.equals(o.own.name) && !o.isNameOfLookAlike(whole) &&
		o.areExtras(whole.minus(short), numbersOf(c.Name), c.MainText != "") {
		c.Name, c.MainText = main, ""
	}
	return c
}

var innerHyphen = lazy.Regexp(`\b-\b`)

// letters is a name without its spaces and inner hyphens. It is "" for one with digits, where they matter.
func letters(name string) string {
	if strings.ContainsFunc(name, unicode.IsDigit) {
		return ""
	}
	return strings.ToLower(strings.ReplaceAll(innerHyphen().ReplaceAllString(name, ""), " ", ""))
}

// areExtras reports whether words that are set off from a name leave its meaning alone. "(line 2)" and "(again)" do not.
func (o original) areExtras(extras, numbers set, styled bool) bool {
	const sentence = 4 // words
	words := extras.minus(numbers)
	switch {
	case o.own.family != Press && len(words) >= sentence:
		return true
	case extras.shared(numbers) > 0 && (o.own.family != Press || !styled):
		return false
	}
	return len(words) == 0 || words.shared(qualifiers) == 0 && !o.isDestructive()
}

func (o original) isDestructive() bool { return o.own.name.meaning().shared(destructive) > 0 }

// isNamedByValue reports whether the run's value was all of the original's name.
func (o original) isNamedByValue() bool {
	return len(o.own.name) == 0 && strings.Contains(o.Name, blank)
}

func (o original) sameName(c candidate, was, now set) bool {
	lost, gained := was.minus(now), now.minus(was)
	switch {
	case len(lost)+len(gained) == 0:
		return !o.changedToPlural(c) && strings.HasSuffix(o.Name, "-") == strings.HasSuffix(c.control.Name, "-") // Grade A- is not A.
	case o.sameOption(c) || o.onlyCountChanged(c, lost, gained):
		return true
	case o.own.mainText.meaning().equals(now) && o.areExtras(lost, numbersOf(o.Name), true):
		return true
	case o.own.family != Press && c.traits.mainText.meaning().equals(was) && o.sameKey(c):
		return true
	case o.own.family != Press && o.own.caption.equals(c.traits.name) && slices.ContainsFunc(c.traits.aliases, o.own.name.equals):
		return true // Its caption has become its label, and it has kept its placeholder.
	case was.shared(now) > 0 && o.qualifies(c, union(lost, gained)):
		return false
	case nameLikeness(o.own, c.traits) == 1 || o.sameField(c):
		return true
	case was.shared(now) == 0:
		return o.isRetitledIcon(c)
	case o.markupChangedToo(c, lost, gained):
		return false
	case o.isReworded(c, lost, gained):
		return true
	}
	return len(gained.minus(o.mayGain(c, len(lost) == 0))) == 0 &&
		(len(lost.minus(padding).minus(c.traits.ownWords())) == 0 || o.isShortened(c, lost))
}

// markupChangedToo reports whether a word that came or went in the name did so in the id, address or class as well.
// Then the page's author meant another control: "next" and "next-year", /orders and /order-detail, or option1 and option2.
func (o original) markupChangedToo(c candidate, lost, gained set) bool {
	markup := func(t traits) set { return union(t.ids, t.refs, t.classes).meaning() }
	was, now := markup(o.own), markup(c.traits)
	harmless := union(padding, leadingVerbs, screenAreas, fieldWords, genericWords)
	renumbered := o.own.ids.equals(c.traits.ids) && o.own.refs.differs(c.traits.refs)
	return !o.sameKey(c) && (renumbered || lost.minus(harmless).minus(now).shared(was) > 0 || gained.minus(harmless).minus(was).shared(now) > 0)
}

// changedToPlural tells "Delete item" from "Delete items", which split does not, and a Claims tab from a Claim somewhere else.
func (o original) changedToPlural(c candidate) bool {
	was, now := strings.ToLower(coreName(o.Name)), strings.ToLower(coreName(c.control.Name))
	return (was == now+"s" || now == was+"s") && !o.sameKey(c) && (isCommand(was) || o.support(c) < strongSupport)
}

// onlyCountChanged accepts "Inbox 4" for "Inbox" if the id or address says that it is the inbox.
func (o original) onlyCountChanged(c candidate, lost, gained set) bool {
	isCount := len(lost) == 0 || o.own.mainText.equals(c.traits.mainText)
	return isCount && o.own.family == Press && o.Cells == "" && !longNumber().MatchString(shortNumber().ReplaceAllString(c.control.Name, "")) &&
		union(lost, gained).within(union(numbersOf(o.Name), numbersOf(c.control.Name))) && o.markupNames(c, o.own.names()[0].minus(lost))
}

var shortNumber = lazy.Regexp(`\b\d{1,3}\b`)

// mayGain are the words that add nothing new to the original's name. Some hold only if it has kept all its words.
func (o original) mayGain(c candidate, keptAll bool) set {
	name, words := o.own.name.meaning(), o.own.ownWords()
	if !c.control.ShowsText && o.Cells != "" {
		words = union(words, o.own.near.meaning()) // A label for screen readers often names the row: "Delete Ann Lee".
	}
	if o.own.inDialog && keptAll {
		words = union(words, dialogWords)
	}
	switch {
	case o.isDestructive():
		return words
	case o.own.family != Press:
		return union(words, padding, fieldWords, o.own.heading.meaning())
	case keptAll && name.shared(actions) == 0:
		words = union(words, leadingVerbs, screenAreas)
	case keptAll && name.within(directions):
		words = union(words, screenAreas)
	}
	return union(words, padding)
}

// shortCode is a word such as "B" or "PDF", which picks one of several variants.
var shortCode = lazy.Regexp(`\b[A-Z]{1,4}\b`)

// isReworded reports whether a button or link whose name changed in part has kept markup that shows it to be the same.
func (o original) isReworded(c candidate, lost, gained set) bool {
	codes := setOf(shortCode().FindAllString(o.Name+" "+c.control.Name, -1)...)
	if o.isDestructive() || o.Cells != "" || union(lost, gained).minus(padding).shared(union(actions, destructive, codes)) > 0 {
		return false
	}
	kept := o.own.names()[0].minus(lost)
	if o.markupNames(c, kept) {
		return true
	}
	// Weaker signs are enough if words were only added or only dropped.
	markup := func(t traits) set { return union(t.ids, t.classes).meaning().minus(genericWords).minus(stateWords) }
	icon := o.own.icon.minus(fillers).meaning()
	sameIcon := (icon.equals(c.traits.icon.minus(fillers).meaning()) || o.own.shape.equals(c.traits.shape)) && len(gained) == 0 && !o.Listed
	return (len(lost) == 0 || len(gained) == 0) && (o.sameKey(c) || kept.within(markup(o.own)) && kept.within(markup(c.traits)) || sameIcon)
}

// markupNames reports whether the control has the original's id, address or command, and that holds one of the words.
func (o original) markupNames(c candidate, words set) bool {
	sameAddress := o.Role == "link" && c.control.Role == "link" && o.own.refs.equals(c.traits.refs)
	sameCommand := o.own.refs.equals(c.traits.refs) && o.own.name.within(o.own.refs)
	return (sameAddress || sameCommand) && words.shared(o.own.refs.meaning()) > 0 || o.sameKey(c) && words.shared(o.own.ids.meaning()) > 0
}

// sameKey reports whether the control has an id or name attribute that only the original had.
func (o original) sameKey(c candidate) bool {
	keys := o.own.keys
	for _, other := range o.lookAlikes {
		keys = keys.minus(other.keys)
	}
	return keys.shared(c.traits.keys) > 0 && len(o.own.ids.minus(genericWords)) > 0
}

// isShortened reports whether a control in the same surroundings only says less, as "Sort" does for "Sort contents".
// In a list it would be other data: Ann is not Ann Lee.
func (o original) isShortened(c candidate, lost set) bool {
	return !o.Listed && c.traits.name.foundIn(o.own.name) == 1 && len(lost) <= len(c.traits.name) &&
		lost.shared(actions) == 0 && o.support(c) >= strongSupport
}

// qualifies reports whether words that a name gained or lost change what the control does.
func (o original) qualifies(c candidate, changed set) bool {
	return changed.shared(union(qualifiers, numbersOf(o.Name), numbersOf(c.control.Name))) > 0
}

// sameField reports whether a field has kept an id or name attribute that its label agrees with, as name="email" does with Email.
func (o original) sameField(c candidate) bool {
	id := o.own.ids.meaning()
	was, now := union(o.own.names()...), union(c.traits.names()...)
	if o.own.family == Press {
		return false
	}
	sameID := id.equals(c.traits.ids.meaning()) && !o.own.refs.differs(c.traits.refs) // phone1 is not phone2.
	return sameID && id.within(was) || o.sameKey(c) && (id.shared(union(was, now)) > 0 || was.overlap(now) >= 0.5)
}

// sameOption reports whether a radio button or checkbox still sends the same value under the same name.
func (o original) sameOption(c candidate) bool {
	return (o.own.family == Radio || o.own.family == Checkbox) && len(plainWords(c.control.Refs)) > len("yes") &&
		o.own.ids.equals(c.traits.ids) && o.own.refs.equals(c.traits.refs) && o.own.near.equals(c.traits.near)
}
