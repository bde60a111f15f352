package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/rpa/rpa/internal/base/fault"
)

// Windows cannot run a script as node.exe.
const nodeShim = ""

// detach keeps a console's Ctrl-C from the driver, which leaves the page to finally.
// All of the driver's commands share these attributes.
func detach(command *exec.Cmd) { command.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP }

func pointAtNode(dir string) error {
	if os.Getenv(nodeVariable) != "" {
		return nil
	}
	node := filepath.Join(dir, "core", "node.exe")
	if !exists(node) {
		var err error
		if node, err = exec.LookPath("node"); err != nil {
			return fault.Broken("Node.js is not on PATH").WithHint("install Node.js %d or later", oldestNode)
		}
	}
	return os.Setenv(nodeVariable, node)
}
