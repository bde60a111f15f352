//go:build !windows

package driver

import "os/exec"

// nodeShim answers playwright-go's version probe without starting Node at all. The driver only passes
// small messages on, so a large young heap and the optimizing compiler cost it memory and gain it no time.
const nodeShim = `#!/bin/sh
[ "$2" = --version ] && echo "Version @VERSION@" && exit
set -- --max-semi-space-size=2 --no-opt "$@"
[ -x "${0%/*}/core/node" ] && exec "${0%/*}/core/node" "$@"
exec node "$@"
`

// detach gives the driver its own process group, so that Ctrl-C does not close the page before finally has run.
// All of the driver's commands share these attributes.
func detach(command *exec.Cmd) { command.SysProcAttr.Setpgid = true }

func pointAtNode(string) error { return nil }
