package secret

import (
	"reflect"
	"strconv"
)

// Clean returns a deep copy of a value in which all text has passed the redactor: exported fields,
// items, map keys, and numbers of no fixed type. Text of a named type is a constant of ours, and is kept.
func Clean[T any](r *Redactor, value T) T {
	if r.Empty() {
		return value
	}
	var cleaned T
	reflect.ValueOf(&cleaned).Elem().Set(r.clean(reflect.ValueOf(&value).Elem()))
	return cleaned
}

func (r *Redactor) clean(value reflect.Value) reflect.Value {
	if value.IsZero() {
		return value
	}
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() {
			return reflect.ValueOf(r.Text(value.String()))
		}
	case reflect.Interface:
		if digits := numberText(value.Elem()); digits != "" && r.Text(digits) != digits {
			return reflect.ValueOf(r.Text(digits))
		}
		return r.clean(value.Elem())
	case reflect.Pointer:
		copied := reflect.New(value.Type().Elem())
		copied.Elem().Set(r.clean(value.Elem()))
		return copied
	case reflect.Slice:
		copied := reflect.MakeSlice(value.Type(), value.Len(), value.Len())
		for i := range value.Len() {
			copied.Index(i).Set(r.clean(value.Index(i)))
		}
		return copied
	case reflect.Map:
		copied := reflect.MakeMapWithSize(value.Type(), value.Len())
		for key, item := range value.Seq2() {
			copied.SetMapIndex(r.clean(key), r.clean(item))
		}
		return copied
	case reflect.Struct:
		copied := reflect.New(value.Type()).Elem()
		copied.Set(value)
		for i := range value.NumField() {
			if field := copied.Field(i); field.CanSet() {
				field.Set(r.clean(field))
			}
		}
		return copied
	}
	return value
}

func numberText(value reflect.Value) string {
	switch {
	case value.CanInt():
		return strconv.FormatInt(value.Int(), 10)
	case value.CanFloat():
		return strconv.FormatFloat(value.Float(), 'f', -1, 64)
	}
	return ""
}

// Shows reports whether Clean would change the value.
func Shows(r *Redactor, value any) bool { return !reflect.DeepEqual(Clean(r, value), value) }
