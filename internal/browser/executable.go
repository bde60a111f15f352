package browser

import (
	"context"
	"io"
	"log/slog"
	"os/exec"
	"runtime"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/fault"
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
				Cure("correct --browser-path or RPA_BROWSER_PATH, or %s", installAdvice(headed))
		}
		return path, nil
	}
	names := fullNames
	if !headed {
		names = append(append([]string{}, headlessNames...), fullNames...)
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", nil
}

// downloadBrowser fetches Playwright's own build. It does nothing where that is there already.
func downloadBrowser(ctx context.Context, driverDir string, headed bool) error {
	options := &playwright.RunOptions{
		DriverDirectory: driverDir, Stdout: io.Discard, Stderr: io.Discard, Logger: slog.New(slog.DiscardHandler),
	}
	driver, err := playwright.NewDriver(options)
	if err != nil {
		return err
	}
	build := "--only-shell"
	if headed {
		build = "--no-shell"
	}
	install := driver.Command("install", build, "chromium")
	if err := exec.CommandContext(ctx, install.Path, install.Args[1:]...).Run(); err != nil {
		return fault.Broken("no browser was found, and Playwright's own could not be downloaded").
			Cure("%s, or name a Chrome or Chromium with --browser-path", installAdvice(headed))
	}
	return nil
}

func installAdvice(headed bool) string {
	switch {
	case runtime.GOOS == "darwin":
		return "install one with `brew install --cask chromium`"
	case runtime.GOOS == "windows":
		return "install one with `winget install Google.Chrome`"
	case headed:
		return "install one with `sudo apt-get install chromium`"
	}
	return "install one with `sudo apt-get install chromium-headless-shell`"
}
