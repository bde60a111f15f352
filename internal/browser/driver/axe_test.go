package driver

import (
	"archive/tar"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/base/fault"
)

func TestAxeOfAnotherChecksumIsRefused(t *testing.T) {
	const altered = "window.axe = {}"
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		zipped := gzip.NewWriter(w)
		archive := tar.NewWriter(zipped)
		_ = archive.WriteHeader(&tar.Header{Name: "package/axe.min.js", Size: int64(len(altered))})
		_, _ = archive.Write([]byte(altered))
		_, _ = archive.Close(), zipped.Close()
	}))
	defer registry.Close()
	cache := t.TempDir()
	t.Setenv("PLAYWRIGHT_DRIVER_PATH", cache)
	t.Setenv(registryVariable, registry.URL)
	if err := os.WriteFile(filepath.Join(cache, "axe-core-"+axeVersion+".min.js"), []byte(altered), 0o644); err != nil {
		t.Fatal(err)
	}
	source, err := Axe(t.Context(), func(string) {})
	if source != "" || err == nil || fault.From(err).Blame != fault.Environment || !strings.Contains(fault.From(err).Details[0].Text, "checksum") {
		t.Errorf("got %q, %v", source, err)
	}
}
