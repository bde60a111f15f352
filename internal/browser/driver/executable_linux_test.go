package driver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSnapsArePassedOver(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for name, content := range map[string]string{
		"snap": "", "chromium-browser": "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n", "google-chrome": "#!/bin/sh\n", "microsoft-edge": "",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("snap", filepath.Join(dir, "chromium")); err != nil {
		t.Fatal(err)
	}
	if got, _ := findExecutables("", false); !slices.Equal(got, []string{dir + "/google-chrome", dir + "/microsoft-edge"}) {
		t.Errorf("found %q", got)
	}
	if got, _ := findExecutables("chromium", false); !slices.Equal(got, []string{dir + "/chromium"}) {
		t.Errorf("a snap that was asked for gives %q", got)
	}
}

func TestAdviceFitsTheDistribution(t *testing.T) {
	for release, want := range map[string]string{
		"ID=debian\n":                                "apt-get install chromium-headless-shell",
		"ID=ubuntu\nID_LIKE=debian\n":                "google-chrome-stable",
		"ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n":  "google-chrome-stable",
		"ID=rocky\nID_LIKE=\"rhel centos fedora\"\n": "dnf install",
	} {
		if got := adviceFor("linux", release, false); !strings.Contains(got, want) {
			t.Errorf("%q gets the advice %q", release, got)
		}
	}
}

func TestOnlyTheUnsandboxedShellKeepsTheNetworkInProcess(t *testing.T) {
	for _, c := range []struct {
		path    string
		options Options
		want    bool
	}{
		{"/usr/bin/chromium-headless-shell", Options{}, true},
		{"", Options{}, true},
		{"", Options{Headed: true}, false},
		{"/opt/headless/chrome", Options{}, false},
		{"/usr/bin/chromium-headless-shell", Options{Sandbox: true}, false},
	} {
		if got := switches(c.path, c.options); slices.Contains(got, "--enable-features=NetworkServiceInProcess2") != c.want {
			t.Errorf("%q with %+v gets %q", c.path, c.options, got)
		}
	}
}
