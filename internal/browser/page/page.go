package browser

import (
	"bytes"
	"cmp"
	"embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/healing/fingerprint"
)

//go:embed page/*.js
var pageFiles embed.FS

// buildPageScript gives what runs first in every frame: the files of page/ in one scope, with the driver's selector engines.
//
// The driver would send its engines to each new document, to be compiled anew, and take three round trips for each
// match. As part of this script they are compiled once for a tab, and a match is one call.
func buildPageScript(driverDir string) (string, error) {
	engines, err := selectorEngines(driverDir)
	if err != nil {
		return "", err
	}
	var script strings.Builder
	script.WriteString(`((fingerprinting) => {"use strict"; if (window[Symbol.for("rpa")]) return;` + "\n")
	entries, _ := pageFiles.ReadDir("page")
	for _, entry := range entries {
		if entry.Name() != "main.js" {
			source, _ := pageFiles.ReadFile("page/" + entry.Name())
			script.Write(source)
		}
	}
	script.WriteString("loadEngines = () => { const module = {};\n" + engines +
		"\nreturn new (module.exports.InjectedScript())(window, {browserName: 'chromium', sdkLanguage: 'javascript', customEngines: []}); };\n")
	// It comes last, because it uses the others at once.
	main, _ := pageFiles.ReadFile("page/main.js")
	return script.String() + string(main) + `window[Symbol.for("rpa")].fingerprinting = fingerprinting; })(` + fingerprint.PageSource() + ")", nil
}

// stringEscapes are the only ones in the bundle's string of the engines. Indentation goes with them.
var stringEscapes = strings.NewReplacer(`\\`, `\`, `\n      `, "\n", `\n    `, "\n", `\n  `, "\n", `\n`, "\n", `\'`, `'`)

// selectorEngines reads the source of Playwright's InjectedScript, which its bundle holds as a string on one line.
func selectorEngines(driverDir string) (string, error) {
	cli := cmp.Or(os.Getenv("PLAYWRIGHT_CLI_PATH"), filepath.Join(driverDir, "core", "package", "cli.js"))
	bundle, _ := os.ReadFile(filepath.Join(filepath.Dir(cli), "lib", "coreBundle.js"))
	at := bytes.Index(bundle, []byte(`\nvar InjectedScript = class {`))
	if at < 0 {
		return "", fault.Broken("the Playwright driver in %s is incomplete", filepath.Dir(cli)).WithHint("remove %s to have it fetched again", driverDir)
	}
	line, _, _ := bytes.Cut(bundle[bytes.LastIndexByte(bundle[:at], '\n')+1:], []byte("\n"))
	literal := line[bytes.IndexByte(line, '\'')+1 : bytes.LastIndexByte(line, '\'')]
	return stringEscapes.Replace(string(literal)), nil
}
