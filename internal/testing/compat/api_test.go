package compat

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

// Like the Go project's own api/go1.txt, api.txt has a line for each thing that a program can rely on.
// Lines may be added, and none may go. An interface is one line, because a new method breaks users' fakes.
func TestReleasedAPIStillExists(t *testing.T) {
	t.Parallel()
	expectAll(t, read(t, first, "api.txt")+read(t, second, "api.txt"), listAPI(t, "../../.."))
}

func listAPI(t *testing.T, checkout string) (lines []string) {
	t.Helper()
	exports := map[string]string{}
	for line := range strings.Lines(output(t, checkout, "go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./pkg/...", "./schemas", "./examples/ci")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for path := range exports {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				for _, feature := range features(pkg.Scope().Lookup(name)) {
					lines = append(lines, pkg.Name()+"."+name+feature)
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func features(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{" const " + describe(object.Type()) + " = " + object.Val().ExactString()}
	case *types.Var:
		return []string{" var " + describe(object.Type())}
	case *types.TypeName:
		return typeFeatures(object)
	}
	return []string{" " + describe(object.Type())}
}

func typeFeatures(name *types.TypeName) (lines []string) {
	if name.IsAlias() {
		return []string{" = " + describe(name.Type())}
	}
	switch shape := name.Type().Underlying().(type) {
	case *types.Interface:
		var methods []string
		for method := range shape.Methods() {
			methods = append(methods, method.Name()+" "+describe(method.Type()))
		}
		return []string{" interface { " + strings.Join(methods, "; ") + " }"}
	case *types.Struct:
		lines = append(lines, " struct")
		if types.Comparable(shape) {
			lines = append(lines, " is comparable")
		}
		for i := range shape.NumFields() {
			if field := shape.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf(".%s %s %s", field.Name(), describe(field.Type()), shape.Tag(i))))
			}
		}
	default:
		lines = append(lines, " type "+describe(shape))
	}
	for receiver, typ := range map[string]types.Type{"value": name.Type(), "pointer": types.NewPointer(name.Type())} {
		for method := range types.NewMethodSet(typ).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, fmt.Sprintf(".%s on a %s: %s", method.Obj().Name(), receiver, describe(method.Type())))
			}
		}
	}
	return lines
}

// describe leaves out the names of parameters, which may change.
func describe(typ types.Type) string {
	signature, isFunc := types.Unalias(typ).(*types.Signature)
	if !isFunc {
		return types.TypeString(types.Unalias(typ), (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		var parts []string
		for variable := range tuple.Variables() {
			parts = append(parts, describe(variable.Type()))
		}
		return strings.Join(parts, ", ")
	}
	params := list(signature.Params())
	if signature.Variadic() {
		params += "..."
	}
	return "func(" + params + ") (" + list(signature.Results()) + ")"
}
