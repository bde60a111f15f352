package expr

import (
	"reflect"

	"github.com/rpa/rpa/internal/base/fault"
)

// Limits on one expression.
const (
	maxSourceBytes = 64 << 10
	maxNodes       = 10_000
	// maxValueBytes bounds any one value, counting what it holds as often as it holds it.
	maxValueBytes = 32 << 20
	// maxMadeBytes bounds all that one evaluation makes.
	maxMadeBytes = 64 << 20
	// maxListItems is the budget that expr itself keeps, mostly of items in ranges and lists.
	maxListItems = 2_000_000
	slotBytes    = 16
)

func tooMuchMemory() error {
	return fault.Failed("the expression needs too much memory").
		WithHint("a value may have %d MB, and an expression may make %d MB or %d items in all", maxValueBytes>>20, maxMadeBytes>>20, maxListItems)
}

// countMemory accounts for a value that the expression has just made.
func (r *run) countMemory(value any, deep bool) error {
	size := sizeOf(value, maxValueBytes)
	if kind := KindOf(value); !deep && (kind == List || kind == Record) {
		r.made += slotBytes * reflect.ValueOf(value).Len()
	} else if kind != Number && kind != Boolean {
		r.made += size
	}
	if size > maxValueBytes || r.made > maxMadeBytes {
		return tooMuchMemory()
	}
	return nil
}

// sizeOf estimates a value's size in bytes, and stops soon after limit.
func sizeOf(value any, limit int) int {
	total := slotBytes
	switch v := value.(type) {
	case string:
		return total + len(v)
	case []int:
		return total + slotBytes*len(v)
	}
	items, _ := asList(value)
	for _, item := range items {
		if total += sizeOf(item, limit-total); total > limit {
			return total
		}
	}
	fields, _ := asRecord(value)
	for name, field := range fields {
		if total += len(name) + sizeOf(field, limit-total); total > limit {
			return total
		}
	}
	return total
}
