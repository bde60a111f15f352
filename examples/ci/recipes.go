// Package ci holds the recipes of this folder, which `rpa init --ci` writes.
package ci

import _ "embed"

var (
	//go:embed github-actions.yml
	gitHub string
	//go:embed gitlab-ci.yml
	gitLab string
)

// GitHub is a workflow for GitHub Actions.
func GitHub() []byte { return []byte(gitHub) }

// GitLab is a pipeline for GitLab CI.
func GitLab() []byte { return []byte(gitLab) }
