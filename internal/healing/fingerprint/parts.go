package fingerprint

import "fmt"

// A part is an element inside a control that may do a job of its own, such as the × of a tab. The control around it is its holder.

// holderOf hashes the first text of a part's holder, which says whose part it is.
func holderOf(c Control) set {
	for _, text := range c.Holder {
		if cell := cellsOf([]string{text}); len(cell) > 0 && !isTime(text) && len(numbersOf(text)) < len(split(text)) {
			return cell
		}
	}
	return nil
}

// notThePart vetoes the control that only held the original, and the part of another holder.
func (o original) notThePart(c candidate) string {
	if reason := o.onlyHolder(c); reason != "" || !o.Part || o.templated {
		return reason
	}
	if was := parseSet(o.Holder); len(was) > 0 && !was.within(cellsAround(c.control)) || len(was) == 0 && len(holderOf(c.control)) > 0 {
		return fmt.Sprintf("it belongs to something else than %s did", o)
	}
	return ""
}

func (o original) onlyHolder(c candidate) string {
	if o.isHolder(c) && !o.isLabelledByIcon(c) {
		return fmt.Sprintf("it only held %s", o)
	}
	return ""
}

// comparable is the control to compare with the fingerprint. Version 1 describes a part as the control around it.
func (o original) comparable(described Description) Control {
	if o.Outdated() && described.Whole != nil {
		return *described.Whole
	}
	return described.Control
}

// isHolder reports whether a control shows a text that stood beside the original, and so is more than the original was.
func (o original) isHolder(c candidate) bool {
	if !c.control.ShowsText || c.traits.family != Press {
		return false
	}
	shown := c.traits.name.minus(union(o.own.name, union(o.own.aliases...)))
	if len(o.own.name) == 0 && len(shown) == 0 {
		return o.Part && !o.isNamedByValue() // All its text was the run's value.
	}
	if o.Part {
		return shown.shared(o.own.near) > 0
	}
	if len(o.own.name) == 0 {
		return shown.within(o.own.near)
	}
	// A card or row that is clicked as a whole, and still shows the original's text.
	isContainer := c.control.Role != o.Role && c.control.Role != "button" && c.control.Role != "link"
	gained := c.wholeName.minus(o.own.name)
	return isContainer && o.own.name.within(c.wholeName) && (gained.within(o.own.near) || o.Cells != "" && len(gained) > 0)
}

// isLabelledByIcon reports whether the original was an icon that said the same as a button's text, as a bin beside "Delete" does.
func (o original) isLabelledByIcon(c candidate) bool {
	return o.Part && len(o.own.name) == 0 && c.control.Role != "element" && c.traits.name.meaning().within(o.own.icon.meaning()) &&
		(o.Holder == "" || parseSet(o.Holder).within(cellsAround(c.control)))
}

var (
	splitWords = setOf("split splitbutton")
	expanders  = setOf("caret chevron arrow dropdown toggle")
	downwards  = setOf("down")
)

// splitArrow vetoes the arrow of a split button, which often has the name of the button itself.
func (o original) splitArrow(c candidate) string {
	classes := setOf(c.control.Classes)
	if classes.shared(splitWords) > 0 && classes.shared(expanders) > 0 && union(o.own.classes, o.own.icon).shared(expanders) == 0 {
		return fmt.Sprintf("it opens the menu of a split button, and %s did not", o)
	}
	return ""
}
