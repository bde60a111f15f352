package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by make dist. Other builds take what the Go command stamped on them.
var version string

func addVersion(root *cobra.Command) {
	stamped := ""
	if build, known := debug.ReadBuildInfo(); known {
		stamped = build.Main.Version
	}
	root.Version = fmt.Sprintf("%s (%s, %s/%s)", cmp.Or(version, stamped, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	root.Flags().Bool("version", false, "print rpa's version")
}
