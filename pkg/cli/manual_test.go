package cli

import (
	"os"
	"regexp"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["recipes"] = cmdRecipes
	scriptCommands["tutorial"] = cmdTutorial
	scriptCommands["replace"] = cmdReplace
}

// recipes: copy the repository's recipes to recipes/.
func cmdRecipes(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(os.CopyFS(ts.MkAbs("recipes"), os.DirFS("../../examples/recipes")))
}

// tutorial LANGUAGE N FILE: save the tutorial's Nth block in that language, as its reader does.
func cmdTutorial(ts *testscript.TestScript, _ bool, args []string) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	ts.Check(err)
	number, err := strconv.Atoi(args[1])
	ts.Check(err)
	blocks := regexp.MustCompile("(?s)```"+args[0]+"\n(.*?)```").FindAllSubmatch(page, -1)
	if number > len(blocks) {
		ts.Fatalf("the tutorial has only %d such blocks", len(blocks))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), blocks[number-1][1], 0o600))
}

// replace FILE PATTERN TEXT: edit a file.
func cmdReplace(ts *testscript.TestScript, _ bool, args []string) {
	edited := regexp.MustCompile(args[1]).ReplaceAllLiteralString(ts.ReadFile(args[0]), args[2])
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(edited), 0o600))
}
