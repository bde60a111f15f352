package cli

import (
	"os"
	"testing"
)

func TestPreCommitHookChecksWhatIsStaged(t *testing.T) {
	w := newTestProject(t, nil, map[string]string{"flows/a.yaml": "steps: [clik]\n"})
	w.env = append(w.env, "GIT_CONFIG_GLOBAL="+os.DevNull)
	w.start("git", "init", "--quiet").exits(0)
	w.write(".git/hooks/pre-commit", readRepoFile(t, "examples/ci/pre-commit"))
	w.start("chmod", "+x", ".git/hooks/pre-commit").exits(0)
	commit := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message", "Add a flow"}

	w.start("git", "add", "flows").exits(0)
	w.write("flows/a.yaml", nextFlow)
	w.start("git", commit...).exits(1, "flows/a.yaml:1:9", "clik")
	w.start("git", "add", "flows").exits(0)
	w.start("git", commit...).exits(0)
}
