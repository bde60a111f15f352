// Command rpa runs browser workflows that are written in YAML.
package main

import "github.com/rpa/rpa/pkg/cli"

func main() { cli.Main() }
