package driver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
)

// pinnedVersion is the driver whose internals this package and launcher.js were written against.
const pinnedVersion = "1.64.1"

// Isolated starts a script that is to run in an isolated world, where the page's scripts can neither see nor change it.
// launcher.js teaches the driver this mark. A Playwright server takes it for a comment, and uses the page's world.
const Isolated = "/*rpa:isolated*/"

// SameAsBefore stands for the first Isolated init script that a local driver was given.
const SameAsBefore = "/*rpa:same*/"

// stringEscapes are the only ones in the bundle's string of the engines. Indentation is dropped with them.
var stringEscapes = strings.NewReplacer(`\\`, `\`, `\n      `, "\n", `\n    `, "\n", `\n  `, "\n", `\n`, "\n", `\'`, `'`)

// selectorEngines reads the source of Playwright's InjectedScript, which its bundle holds as a string on one line.
func selectorEngines(driverDir string) (string, error) {
	dir := filepath.Dir(cmp.Or(os.Getenv("PLAYWRIGHT_CLI_PATH"), filepath.Join(driverDir, "core", "package", "cli.js")))
	if err := checkVersion(dir); err != nil {
		return "", err
	}
	bundle, _ := os.ReadFile(filepath.Join(dir, "lib", "coreBundle.js"))
	at := bytes.Index(bundle, []byte(`\nvar InjectedScript = class {`))
	if at < 0 {
		return "", fault.Broken("the Playwright driver in %s is incomplete", dir).WithHint("remove %s to have it fetched again", driverDir)
	}
	line, _, _ := bytes.Cut(bundle[bytes.LastIndexByte(bundle[:at], '\n')+1:], []byte("\n"))
	literal := line[bytes.IndexByte(line, '\'')+1 : bytes.LastIndexByte(line, '\'')]
	return stringEscapes.Replace(string(literal)), nil
}

// checkVersion refuses another driver than the pinned one, which fetching again would not cure.
func checkVersion(dir string) error {
	var manifest struct{ Version string }
	content, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	if json.Unmarshal(content, &manifest) != nil || manifest.Version == pinnedVersion {
		return nil
	}
	failure := fault.Broken("rpa needs the Playwright driver %s, and the one in %s is %s", pinnedVersion, dir, manifest.Version)
	if os.Getenv("PLAYWRIGHT_CLI_PATH") != "" {
		return failure.WithHint("unset PLAYWRIGHT_CLI_PATH, or point it at playwright-core %s", pinnedVersion)
	}
	return failure.WithHint("build this program with the version of playwright-go that rpa's go.mod names")
}
