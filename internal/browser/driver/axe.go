package driver

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
)

const (
	axeVersion = "4.14.1"
	// axeSum is the SHA-256 of axe.min.js. The file is kept whole, with its licence notice.
	axeSum = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c"
	// maxAxeBytes is several times the size of the unpacked package.
	maxAxeBytes = 32 << 20
)

// Axe gives the source of axe-core. It is fetched on first use from the registry that the driver comes from, and kept beside the driver.
func Axe(ctx context.Context, note func(string)) (string, error) {
	dir, err := driverDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(filepath.Dir(dir), "axe-core-"+axeVersion+".min.js")
	if source, _ := os.ReadFile(path); isAxe(source) {
		return string(source), nil
	}
	note("Fetching axe-core " + axeVersion + " (first use only)")
	source, err := fetchAxe(ctx, npmRegistry(ctx))
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if err != nil {
		return "", fault.Broken("axe-core %s could not be fetched", axeVersion).With("cause", err.Error()).
			WithHint("it needs an npm registry, from npm's settings or %s; or save that package's axe.min.js as %s", registryVariable, path)
	}
	// A cache that cannot be written only means another download.
	_ = safefile.WriteBytes(path, safefile.Options{}, source)
	return string(source), nil
}

func isAxe(source []byte) bool { return fmt.Sprintf("%x", sha256.Sum256(source)) == axeSum }

func fetchAxe(ctx context.Context, registry string) ([]byte, error) {
	if registry == "" {
		return nil, errors.New("no registry is set")
	}
	ctx, cancel := context.WithTimeout(ctx, installLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(registry, "/")+"/axe-core/-/axe-core-"+axeVersion+".tgz", nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	unzipped, err := gzip.NewReader(response.Body)
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(io.LimitReader(unzipped, maxAxeBytes)); ; {
		entry, err := archive.Next()
		if err != nil {
			return nil, fmt.Errorf("the package holds no axe.min.js: %w", err)
		}
		if entry.Name == "package/axe.min.js" {
			source, err := io.ReadAll(archive)
			if err == nil && !isAxe(source) {
				err = errors.New("the package's axe.min.js does not have the pinned checksum")
			}
			return source, err
		}
	}
}
