package driver

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

// The headless shell comes first because it is much faster.
var (
	headlessNames = []string{"chromium-headless-shell", "chrome-headless-shell"}
	fullNames     = []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"}
)

// findExecutables gives the browser that was asked for, or else those that are installed, the best first.
func findExecutables(asked string, headed bool) (paths []string, err error) {
	if asked != "" {
		path, err := exec.LookPath(asked)
		if err != nil {
			return nil, fault.Broken("there is no browser at %s", asked).
				WithHint("correct --browser-path or RPA_BROWSER_PATH, or %s", installAdvice(headed))
		}
		return []string{path}, nil
	}
	names := slices.Concat(fullNames, usualPlaces())
	if !headed {
		names = slices.Concat(headlessNames, names)
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil && !isSnap(path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// snapCommand is how Ubuntu's chromium-browser script starts the snap.
var snapCommand = regexp.MustCompile(`(?s)^#!.*(/snap/bin/|snap run )`)

// isSnap reports whether the program is a snap, or a script that starts one. A snap has a temporary folder
// of its own, so the driver never gets its downloads.
func isSnap(path string) bool {
	if real, _ := filepath.EvalSymlinks(path); filepath.Base(real) == "snap" || strings.Contains(path, "/snap/bin/") || strings.HasPrefix(real, "/snap/") {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 8192))
	return snapCommand.Match(start)
}

// isHeadlessShell goes by the program's name. An empty path is Playwright's own build.
func isHeadlessShell(path string, headed bool) bool {
	return !headed && (path == "" || strings.Contains(filepath.Base(path), "headless"))
}

// usualPlaces are where installers put a browser on the systems that keep it off PATH.
func usualPlaces() (paths []string) {
	switch runtime.GOOS {
	case "darwin":
		for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			paths = append(paths, "/Applications/"+name+".app/Contents/MacOS/"+name)
		}
	case "windows":
		for _, program := range []string{`\Google\Chrome\Application\chrome.exe`, `\Microsoft\Edge\Application\msedge.exe`} {
			for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				paths = append(paths, os.Getenv(folder)+program)
			}
		}
	}
	return paths
}

// downloadBrowser fetches Playwright's own build. It does nothing where that is there already.
func downloadBrowser(ctx context.Context, driverDir string, options Options) error {
	if options.NoDownload {
		return fault.Broken("no browser was found").WithHint("run `rpa install`, or %s", installAdvice(options.Headed))
	}
	options.Note("No browser on PATH: fetching Playwright's Chromium (first use only)")
	driver, err := playwright.NewDriver(runOptions(driverDir))
	if err != nil {
		return err
	}
	build := "--only-shell"
	if options.Headed {
		build = "--no-shell"
	}
	arguments := driver.Command("install", build, "chromium").Args
	install := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
	// The installer tries five times, by default for 30 s each, and removes the browsers that it takes for unused.
	install.Env = append([]string{"PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT=8000", "PLAYWRIGHT_SKIP_BROWSER_GC=1"}, os.Environ()...)
	install.WaitDelay = time.Second
	output, err := install.CombinedOutput()
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	failure := fault.Broken("no browser was found, and Playwright's own could not be downloaded")
	if said := installerError.FindSubmatch(output); said != nil {
		failure = failure.With("cause", string(said[1]))
	}
	return failure.WithHint("%s, or name a Chrome or Chromium with --browser-path", installAdvice(options.Headed))
}

var installerError = regexp.MustCompile(`Error: ([^\r\n]{1,200})`)

func installAdvice(headed bool) string {
	release, _ := os.ReadFile("/etc/os-release")
	return adviceFor(runtime.GOOS, string(release), headed)
}

// distributions are the lines of os-release that name a distribution and those that it derives from.
var distributions = regexp.MustCompile(`(?m)^ID(_LIKE)?=.*`)

func adviceFor(system, osRelease string, headed bool) string {
	ids := strings.Join(distributions.FindAllString(osRelease, -1), " ")
	command := "sudo apt-get install chromium-headless-shell"
	switch {
	case system == "darwin":
		command = "brew install --cask google-chrome"
	case system == "windows":
		command = "winget install Google.Chrome"
	case strings.Contains(ids, "ubuntu"):
		return "install Google Chrome's .deb with `sudo apt-get install ./google-chrome-stable_current_amd64.deb` (Ubuntu's chromium is a snap, which rpa cannot use)"
	case strings.Contains(ids, "fedora"):
		command = "sudo dnf install chromium"
	case strings.Contains(ids, "alpine"):
		command = "sudo apk add chromium"
	case strings.Contains(ids, "arch"):
		command = "sudo pacman -S chromium"
	case strings.Contains(ids, "suse"):
		command = "sudo zypper install chromium"
	case headed:
		command = "sudo apt-get install chromium"
	}
	return "install one with `" + command + "`"
}
