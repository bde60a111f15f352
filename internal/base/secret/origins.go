package secret

import "slices"

// Origins says where secrets may be typed. It goes by value, so that it holds through vars and used flows.
type Origins []Binding

// Binding is a declared secret, with the origins that it lists, if any.
type Binding struct {
	Name, Value string
	Origins     []string
}

// Refuses gives the origins that a text is restricted to where origin is not among them, and otherwise nil.
// A secret that lists origins may go to those only. Any other is restricted to fallback, or not at all if that is nil.
func (bindings Origins) Refuses(text, origin string, fallback []string) (name string, allowed []string) {
	listed := false
	for _, binding := range bindings {
		own := bindings.listedFor(binding.Value)
		if own != nil && Contains(text, binding.Value) {
			listed = true
		} else if own = fallback; text != binding.Value || fallback == nil {
			continue
		}
		if origin == "" || !slices.Contains(own, origin) {
			return binding.Name, own
		}
	}
	if listed || origin != "" && slices.Contains(fallback, origin) {
		return "", nil
	}
	return "", fallback
}

// listedFor joins the origins of all declarations of one value.
func (bindings Origins) listedFor(value string) (origins []string) {
	for _, binding := range bindings {
		if binding.Value == value {
			origins = append(origins, binding.Origins...)
		}
	}
	return origins
}
