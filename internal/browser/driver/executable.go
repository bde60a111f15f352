package driver

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

// The headless shell comes first because it is much faster.
var (
	headlessNames = []string{"chromium-headless-shell", "chrome-headless-shell"}
	fullNames     = []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"}
)

// findExecutable gives the browser that was asked for, or one on PATH, or else nothing.
func findExecutable(asked string, headed bool) (string, error) {
	if asked != "" {
		path, err := exec.LookPath(asked)
		if err != nil {
			return "", fault.Broken("there is no browser at %s", asked).
				WithHint("correct --browser-path or RPA_BROWSER_PATH, or %s", installAdvice(headed))
		}
		return path, nil
	}
	names := slices.Concat(fullNames, usualPlaces())
	if !headed {
		names = slices.Concat(headlessNames, names)
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", nil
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
	switch {
	case runtime.GOOS == "darwin":
		return "install one with `brew install --cask google-chrome`"
	case runtime.GOOS == "windows":
		return "install one with `winget install Google.Chrome`"
	case headed:
		return "install one with `sudo apt-get install chromium`"
	}
	return "install one with `sudo apt-get install chromium-headless-shell`"
}
