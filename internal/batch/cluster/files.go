package cluster

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/spec"
)

// portable is a client's path as job requests hold it: absolute, but with no root, drive colon or backslash.
func portable(path string) string {
	path = safefile.Abs(path)
	volume := filepath.VolumeName(path)
	return strings.TrimLeft(filepath.ToSlash(strings.TrimSuffix(volume, ":")+path[len(volume):]), "/")
}

// relatedFlows is a flow, and every flow that it reaches as a session or through use.
func relatedFlows(flow *spec.Flow) (flows []*spec.Flow) {
	for _, member := range job.WithUsed(flow) {
		if flows = append(flows, member); member.Session != nil {
			flows = append(flows, relatedFlows(member.Session)...)
		}
	}
	return flows
}

// sources are the files that a worker needs to load a flow: it and its related flows, their locks and their project files.
func sources(flow *spec.Flow) []string {
	var paths []string
	for _, member := range relatedFlows(flow) {
		paths = append(paths, member.File, member.File+lockfile.Suffix)
		paths = append(paths, member.ProjectFiles...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !safefile.IsFile(path) })
}

// jobFiles is the files that one job reads as it runs.
type jobFiles struct {
	// uploads travel with the job. Secrets and saved logins stay out of Temporal's history.
	uploads, private []string
	untrustedInputs  bool
}

func filesOf(ctx context.Context, j job.Job, untrustedInputs bool) jobFiles {
	files := jobFiles{untrustedInputs: untrustedInputs}
	files.gather(ctx, j.Flow, j.Inputs)
	if j.Flow.Session != nil {
		files.gather(ctx, j.Flow.Session, j.SessionInputs)
	}
	files.uploads = slices.DeleteFunc(files.uploads, func(path string) bool { return !safefile.IsFile(path) })
	return files
}

func (files *jobFiles) gather(ctx context.Context, flow *spec.Flow, inputs map[string]any) {
	env := &expr.Env{Inputs: inputs}
	for _, secret := range flow.Secrets {
		if secret.File != "" {
			files.private = append(files.private, secret.File)
		}
	}
	files.private = append(files.private, files.relativePaths(ctx, env, flow.Browser.Get("storage_state"))...)
	for _, key := range []string{"cert", "key", "pfx"} {
		files.private = append(files.private, files.relativePaths(ctx, env, flow.Browser.Get("client_certificate").Get(key))...)
	}
	flow.Walk(func(step *spec.Step) {
		files.uploads = append(files.uploads, files.relativePaths(ctx, env, step.Args.Get("file"))...)
		if parts := step.Args.Get("multipart"); parts != nil {
			for _, part := range parts.Entries {
				files.uploads = append(files.uploads, files.relativePaths(ctx, env, part.Value.Get("file"))...)
			}
		}
		files.uploads = append(files.uploads, files.relativePaths(ctx, env, step.Args.Get("files"))...)
		if step.Verb == "read" {
			files.uploads = append(files.uploads, files.relativePaths(ctx, env, step.Args.Get("path"))...)
		}
		if step.Use != nil {
			files.gather(ctx, step.Use, usedInputs(ctx, env, step))
		}
	})
	// All of the pictures travel, since a compare step may compute its name.
	_ = filepath.WalkDir(flow.SnapshotDir(), func(path string, _ fs.DirEntry, _ error) error {
		files.uploads = append(files.uploads, path)
		return nil
	})
}

// usedInputs is the inputs of a used flow, as far as they are known before the run.
func usedInputs(ctx context.Context, env *expr.Env, step *spec.Step) map[string]any {
	inputs := map[string]any{}
	for _, input := range step.Use.Inputs {
		if !input.Required {
			inputs[input.Name] = input.Default
		}
	}
	with, _ := step.Args.Get("with").Spelled().(map[string]any)
	maps.Copy(inputs, with)
	for name, value := range with {
		if template, ok := value.(string); ok {
			inputs[name], _ = env.Render(ctx, template)
		}
	}
	return inputs
}

// relativePaths leaves out absolute paths, which name the worker's own files, and those that only the run can work out.
func (files *jobFiles) relativePaths(ctx context.Context, env *expr.Env, value *spec.Value) (paths []string) {
	if value == nil {
		return nil
	}
	for _, item := range value.Items {
		paths = append(paths, files.relativePaths(ctx, env, item)...)
	}
	rendered, _ := env.Render(ctx, value.Text)
	list, ok := rendered.([]any)
	if !ok {
		list = []any{rendered}
	}
	for _, item := range list {
		if path := expr.Format(item); path != "" && !filepath.IsAbs(path) && (!files.untrustedInputs || inWrittenFolder(value.Text, path)) {
			paths = append(paths, value.Pos.Resolve(path))
		}
	}
	return paths
}

// inWrittenFolder reports whether a path is as the flow writes it, or lies in a folder that the flow writes before its first value.
func inWrittenFolder(template, path string) bool {
	start, _, computed := strings.Cut(template, "${{")
	folder, _ := filepath.Split(start)
	return !computed || filepath.Clean(folder) != "." && filepath.IsLocal(strings.TrimPrefix(path, folder))
}
