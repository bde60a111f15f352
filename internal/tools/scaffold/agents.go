package scaffold

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

//go:embed files/SKILL.md
var skill []byte

// Agents says how coding agents start rpa mcp.
type Agents struct {
	Flags []string
	// Variables hold the allowed secrets. Some clients pass on only those that are listed.
	Variables []string
}

// client is how one coding agent is configured.
type client struct {
	file, key string
	// folder is how it names the project's folder, where it may start a server in another.
	folder string
	// variable is the format in which it names an environment variable.
	variable string
	untyped  bool
}

var clients = []client{
	{file: ".mcp.json", key: "mcpServers", variable: "${%s:-}"},
	{file: ".cursor/mcp.json", key: "mcpServers", folder: "${workspaceFolder}", variable: "${env:%s}"},
	{file: ".vscode/mcp.json", key: "servers", folder: "${workspaceFolder}", variable: "${env:%s}"},
	{file: ".gemini/settings.json", key: "mcpServers", variable: "$%s", untyped: true},
}

// members are those of the server's entry, each as JSON.
func (c client) members(agents Agents) []string {
	var args, variables []string
	for _, arg := range slices.Concat([]string{"mcp", c.folder}, agents.Flags) {
		if arg != "" {
			args = append(args, jsonvalue.JSON(arg))
		}
	}
	members := []string{`"type": "stdio"`, `"command": "rpa"`, `"args": [` + strings.Join(args, ", ") + "]"}
	for _, name := range agents.Variables {
		variables = append(variables, jsonvalue.JSON(name)+": "+jsonvalue.JSON(fmt.Sprintf(c.variable, name)))
	}
	if variables != nil {
		members = append(members, `"env": {`+strings.Join(variables, ", ")+"}")
	}
	if c.untyped {
		return members[1:]
	}
	return members
}

// AddAgents adds the server to each client's configuration, and the skill. It returns a line about each file.
// Where one of the files cannot be understood, it changes none.
func AddAgents(dir string, agents Agents) (outcomes []string, err error) {
	var changed []file
	for _, c := range clients {
		path := filepath.Join(dir, c.file)
		old, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fault.BadUsage("%s could not be read: %w", path, safefile.Cause(err))
		}
		content, err := addServer(old, c.key, c.members(agents))
		switch {
		case err != nil:
			return nil, fault.BadUsage("%s: %w", path, err).WithHint("correct it, and run this again; no agent's file was changed")
		case !bytes.Equal(content, old):
			changed, outcomes = append(changed, file{path, content}), append(outcomes, map[bool]string{true: "wrote ", false: "added rpa to "}[old == nil]+path)
		case slices.ContainsFunc(agents.Flags, func(flag string) bool { return !bytes.Contains(old, []byte(jsonvalue.JSON(flag))) }):
			outcomes = append(outcomes, "kept  "+path+"; its rpa entry is there already, so add to its args yourself: "+strings.Join(agents.Flags, " "))
		default:
			outcomes = append(outcomes, "kept  "+path)
		}
	}
	for _, file := range changed {
		if err := flowfile.Replace(file.name, string(file.content)); err != nil {
			return nil, err
		}
	}
	more, err := createAll(dir, []file{{".claude/skills/rpa/SKILL.md", skill}, {".agents/skills/rpa/SKILL.md", skill}})
	return append(outcomes, more...), err
}
