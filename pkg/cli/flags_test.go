package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAnEnvFileNeverShortensAValue(t *testing.T) {
	t.Parallel()
	const refused = "refused"
	for line, want := range map[string]string{
		`A=pa#ss`: refused, `A=p#`: refused, `A=#pass`: refused, `A=pa"ss"word`: refused, `export A = pa'ss'word`: refused, `A=it's`: refused,
		`A='pa#s"s'`: `pa#s"s`, `A = "it's #1"`: "it's #1", `A=pa$$ word # it's a note`: "pa$$ word", `A= # none`: "",
		`A=C:\new=`: `C:\new=`, "# A=pa#ss\r\nA=b\r": "b", "C=1\rA=b\rD=2": "b",
	} {
		path := filepath.Join(folderWith(t, map[string]string{".env": "B=1\n" + line + "\n"}), ".env")
		getenv, err := withEnvFiles(func(string) string { return "" }, []string{path})
		switch {
		case err != nil && (want != refused || !strings.Contains(err.Error(), ".env:2: ")):
			t.Errorf("%s: %v", line, err)
		case err == nil && getenv("A") != want:
			t.Errorf("%s gives %q, want %s", line, getenv("A"), want)
		}
	}
}
