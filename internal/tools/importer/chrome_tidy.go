package importer

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// tidy leaves what the person meant: one change for all the keys that went into a field, and one keyDown for a chord.
func tidy(recorded []chromeStep) []*chromeStep {
	var kept []*chromeStep
	var held []string
	for i := range recorded {
		step := &recorded[i]
		step.number, step.modifiers = i+1, slices.Clone(held)
		modifier := strings.TrimSuffix(strings.TrimSuffix(step.Key, "Left"), "Right")
		isModifier := slices.Contains([]string{"Alt", "Control", "Meta", "Shift"}, modifier)
		// These keys only change what the next one types.
		isSilent := slices.Contains([]string{"CapsLock", "AltGraph", "Dead", "Process"}, step.Key)
		switch {
		case step.Type == "keyUp", step.Type == "keyDown" && (isModifier || isSilent):
			if held = slices.DeleteFunc(held, func(key string) bool { return key == modifier }); isModifier && step.Type == "keyDown" {
				held = append(held, modifier)
			}
			if len(kept) > 0 {
				last := kept[len(kept)-1]
				last.typed = last.typed || step.isCharacter()
				last.AssertedEvents = append(last.AssertedEvents, step.AssertedEvents...)
			}
			continue
		case step.Type == "change":
			kept = step.withoutLeadUp(kept)
		}
		kept = append(kept, step)
	}
	return kept
}

// withoutLeadUp drops the steps that a change makes needless: clicks into its field, editing keys, and earlier values.
func (s *chromeStep) withoutLeadUp(kept []*chromeStep) []*chromeStep {
	isPassword := s.element("").isPassword()
	for i, earlier := range slices.Backward(kept) {
		isClick := (earlier.Type == "click" || earlier.Type == "doubleClick") && cmp.Or(earlier.Button, "primary") == "primary"
		switch {
		case len(earlier.AssertedEvents) > 0:
			return kept
		case earlier.isEditingKey():
			if isPassword {
				kept = kept[:i]
			}
		case (isClick || earlier.Type == "change") && s.sameElement(earlier):
			grew := earlier.Value != nil && s.Value != nil && len(*s.Value) > len(*earlier.Value) && strings.HasPrefix(*s.Value, *earlier.Value)
			s.typed, kept = s.typed || earlier.typed || grew, kept[:i]
		default:
			return kept
		}
	}
	return kept
}

func (s *chromeStep) isCharacter() bool {
	isChord := slices.Contains(s.modifiers, "Control") || slices.Contains(s.modifiers, "Meta")
	return !isChord && (utf8.RuneCountInString(s.Key) == 1 && s.Key >= " " || strings.HasPrefix(s.Key, "Key") || strings.HasPrefix(s.Key, "Digit"))
}

func (s *chromeStep) isEditingKey() bool {
	return s.Type == "keyDown" && (s.isCharacter() || slices.Contains(strings.Fields("Backspace Delete ArrowLeft ArrowRight Home End a v x z"), s.Key))
}

// sameElement does not go by text selectors, since that of a field is its value.
func (s *chromeStep) sameElement(other *chromeStep) bool {
	return cmp.Or(s.Target, "main") == cmp.Or(other.Target, "main") && slices.Equal(s.Frame, other.Frame) &&
		slices.ContainsFunc(s.Selectors, func(own chromeSelector) bool {
			return len(own) > 0 && !strings.HasPrefix(own[0], "text/") &&
				slices.ContainsFunc(other.Selectors, func(theirs chromeSelector) bool { return slices.Equal(own, theirs) })
		})
}
