package expr

import (
	"slices"

	"github.com/expr-lang/expr/builtin"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// A loop that runs `set: {all: "${{ concat(vars.all, [item]) }}"}` must not copy and measure the whole list in each
// round. So an Env remembers the lists that concat made last, and extends one in place. Values are never changed and
// each result is clipped to its length, so those who hold a shorter result cannot tell.

// maxGrowingLists is how many lists a flow can grow side by side at this cost.
const maxGrowingLists = 32

// growingList is the longest result in one buffer. Its items are already in the form that Normalize gives.
type growingList struct {
	items []any
	size  int
}

// growing finds the entry of a list that concat made and has not extended since.
func (e *Env) growing(value any) *growingList {
	items, _ := value.([]any)
	for i, list := range e.lists {
		if len(items) == len(list.items) && &items[0] == &list.items[0] {
			e.lists = append(slices.Delete(e.lists, i, i+1), list) // The least recently used comes first.
			return list
		}
	}
	return nil
}

// normalize is Normalize without the copy of a growing list.
func (e *Env) normalize(value any) any {
	if e.growing(value) != nil {
		return value
	}
	return Normalize(value)
}

func concat(r *run, values []any) (any, error) {
	size := slotBytes
	for _, value := range values {
		if list := r.env.growing(value); list != nil {
			size += list.size - slotBytes
		} else if items, isList := value.([]any); isList && sizeOf(items, maxValueBytes) <= maxValueBytes && isNormalized(items) {
			size += sizeOf(items, maxValueBytes) - slotBytes
		} else {
			return r.libraryConcat(values)
		}
	}
	if size > maxValueBytes {
		return nil, tooMuchMemory()
	}
	list, rest := r.env.growing(values[0]), values[1:]
	if list == nil {
		list, rest = &growingList{}, values
	}
	before := len(list.items)
	for _, value := range rest {
		items, _ := value.([]any)
		list.items = append(list.items, items...)
	}
	list.size, r.made = size, r.made+slotBytes*(len(list.items)-before)
	switch {
	case r.made > maxMadeBytes:
		return nil, tooMuchMemory()
	case len(list.items) == 0:
		return []any{}, nil
	case before == 0:
		r.env.lists = append(r.env.lists[max(0, len(r.env.lists)+1-maxGrowingLists):], list)
	}
	return slices.Clip(list.items), nil
}

// libraryConcat handles ranges, dates and values that are not lists.
func (r *run) libraryConcat(values []any) (any, error) {
	result, err := r.callLibrary(builtin.Builtins[builtin.Index["concat"]], values)
	if err != nil {
		return nil, err
	}
	return r.checkResult(result, false)
}

// isNormalized reports whether Normalize would give an equal value.
func isNormalized(value any) bool {
	switch v := value.(type) {
	case nil, string, int, bool:
		return true
	case float64:
		return jsonvalue.Number(v) == value
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isNormalized(item) })
	case map[string]any:
		for _, field := range v {
			if !isNormalized(field) {
				return false
			}
		}
		return true
	}
	return false
}
