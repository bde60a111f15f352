package runner_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const public = "github.com/rpa/rpa/pkg/"

// A type from anywhere but pkg/ and the standard library would make its owner's changes ours.
var foreignType = regexp.MustCompile(`[\w-]+\.[a-z]+/[\w./-]+`)

func TestExportedSignaturesNameOnlyPublicTypes(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", public+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	ownTypes := 0
	for path := range exports {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			for _, promised := range promisedTypes(pkg.Scope().Lookup(name)) {
				for _, named := range foreignType.FindAllString(types.TypeString(promised, nil), -1) {
					if strings.HasPrefix(named, public) {
						ownTypes++
					} else {
						t.Errorf("%s.%s exposes %s", pkg.Name(), name, named)
					}
				}
			}
		}
	}
	if ownTypes == 0 {
		t.Error("no signature was read")
	}
}

// promisedTypes are those of an exported name, and of its exported fields and methods.
func promisedTypes(object types.Object) []types.Type {
	if !object.Exported() {
		return nil
	}
	promised := []types.Type{types.Unalias(object.Type())}
	if _, isType := object.(*types.TypeName); !isType {
		return promised
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			promised = append(promised, method.Type())
		}
	}
	record, isRecord := object.Type().Underlying().(*types.Struct)
	if !isRecord {
		return append(promised, object.Type().Underlying())
	}
	for field := range record.Fields() {
		if field.Exported() {
			promised = append(promised, field.Type())
		}
	}
	return promised
}
