package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/rpa/rpa/internal/base/fault"
)

//go:embed launcher.js
var launcher []byte

const (
	nodeVariable     = "PLAYWRIGHT_NODEJS_PATH"
	registryVariable = "PLAYWRIGHT_GO_NPM_REGISTRY"
	oldestNode       = 20
	partialPrefix    = "partial-driver-"
	installLimit     = 10 * time.Minute
)

// playwright-go keeps its logger and its process settings in globals, and reads its options from the environment.
var (
	setUpOnce    sync.Once
	installMutex sync.Mutex
	// version is known after setUp.
	version string
)

func setUp() {
	setUpOnce.Do(func() {
		prepareEnvironment()
		options := runOptions(".")
		options.Logger = slog.New(slog.DiscardHandler)
		driver, _ := playwright.NewDriver(options) // It fails only where it has to guess the folder.
		version = driver.Version
		detach(driver.Command())
	})
}

// runOptions leave Stderr alone: setting it would redirect Go's global log.
func runOptions(dir string) *playwright.RunOptions {
	return &playwright.RunOptions{DriverDirectory: dir, Stdout: io.Discard, SkipInstallBrowsers: true}
}

// driverDir is named after its content, so that a new release never meets an old launcher.
func driverDir() (string, error) {
	setUp()
	base := os.Getenv("PLAYWRIGHT_DRIVER_PATH")
	if base == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", fault.Broken("there is no cache folder for the Playwright driver: %w", err).
				WithHint("set PLAYWRIGHT_DRIVER_PATH to a folder that rpa may write to")
		}
		base = filepath.Join(cache, "rpa")
	}
	// With PLAYWRIGHT_CLI_PATH nothing is fetched, so that folder needs another name than a complete install.
	sum := sha256.Sum256(append([]byte(nodeShim+os.Getenv("PLAYWRIGHT_CLI_PATH")), launcher...))
	return filepath.Abs(filepath.Join(base, fmt.Sprintf("driver-%s-%x", version, sum[:4])))
}

// ensureDriver gives the driver's folder, and fetches the driver on first use.
func ensureDriver(ctx context.Context, note func(string)) (string, error) {
	dir, err := driverDir()
	if err != nil {
		return "", err
	}
	installMutex.Lock()
	defer installMutex.Unlock()
	if !exists(dir) {
		note("Fetching the Playwright driver " + version + " (first use only)")
		if err := installDriver(ctx, dir); err != nil {
			return "", fault.Broken("the Playwright driver could not be installed in %s", dir).With("cause", err.Error()).
				WithHint("it needs Node.js %d or later on PATH, the npm registry, and a folder to write to (PLAYWRIGHT_DRIVER_PATH)", oldestNode)
		}
	}
	return dir, pointAtNode(dir)
}

// installDriver builds the folder under another name, so that it is whole or absent whoever else is installing.
func installDriver(ctx context.Context, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	removeAbandoned(filepath.Dir(dir))
	ctx, cancel := context.WithTimeoutCause(ctx, installLimit, fmt.Errorf("the download took more than %s", installLimit))
	defer cancel()
	building, err := os.MkdirTemp(filepath.Dir(dir), partialPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(building)
	defer setUnlessSet(nodeVariable, usableNode(ctx))()
	defer setUnlessSet(registryVariable, npmRegistry(ctx))()
	if _, err := Await(ctx, func() (any, error) {
		return nil, playwright.Install(runOptions(filepath.Join(building, "core")))
	}); err != nil {
		return err
	}
	if err := writeLauncher(building); err != nil {
		return err
	}
	if err := os.Rename(building, dir); err != nil && !exists(dir) {
		return err
	}
	return nil
}

func npmRegistry(ctx context.Context) string {
	return cmp.Or(os.Getenv(registryVariable), commandOutput(ctx, "npm", "config", "get", "registry"))
}

// removeAbandoned removes folders left by killed installs. A recent one may belong to an install that is still running.
func removeAbandoned(base string) {
	entries, _ := os.ReadDir(base)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), partialPrefix) && time.Since(info.ModTime()) > 2*installLimit {
			_ = os.RemoveAll(filepath.Join(base, entry.Name()))
		}
	}
}

func writeLauncher(dir string) error {
	if err := os.Mkdir(filepath.Join(dir, "package"), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "package", "cli.js"), launcher, 0o644); err != nil {
		return err
	}
	shim := strings.ReplaceAll(nodeShim, "@VERSION@", version)
	if err := os.WriteFile(filepath.Join(dir, "node"), []byte(shim), 0o755); err != nil {
		return err
	}
	return os.Chmod(dir, 0o755)
}

// usableNode is the Node on PATH if it is new enough. Without one, the installer downloads its own.
func usableNode(ctx context.Context) string {
	major, _, _ := strings.Cut(strings.TrimPrefix(commandOutput(ctx, "node", "--version"), "v"), ".")
	if number, _ := strconv.Atoi(major); number < oldestNode {
		return ""
	}
	path, _ := exec.LookPath("node")
	return path
}

func commandOutput(ctx context.Context, name string, args ...string) string {
	output, _ := exec.CommandContext(ctx, name, args...).Output()
	return strings.TrimSpace(string(output))
}

func setUnlessSet(name, value string) (restore func()) {
	if value == "" || os.Getenv(name) != "" {
		return func() {}
	}
	_ = os.Setenv(name, value)
	return func() { _ = os.Unsetenv(name) }
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func startDriver(ctx context.Context, dir string) (*playwright.Playwright, error) {
	start := func() (*playwright.Playwright, error) { return playwright.Run(runOptions(dir)) }
	limited, cancel := context.WithTimeout(ctx, LaunchLimit)
	defer cancel()
	started, err := AwaitOrDiscard(limited, start, func(late *playwright.Playwright) { _ = late.Stop() })
	if err != nil && ctx.Err() == nil {
		return nil, fault.Broken("the Playwright driver in %s did not start", dir).With("cause", err.Error()).
			WithHint("put Node.js %d or later on PATH, or remove that folder to have it fetched again", oldestNode)
	}
	return started, err
}
