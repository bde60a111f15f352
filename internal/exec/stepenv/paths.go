package stepenv

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/pkg/spec"
)

// Path fills in a path as it was written. A value from a page or a table must stay inside the folder that stands before it.
func (f *Flow) Path(ctx context.Context, written *spec.Value) (string, error) {
	return f.path(ctx, written, Confine)
}

func (f *Flow) path(ctx context.Context, written *spec.Value, confine func(trusted, rest string) (string, error)) (string, error) {
	parts, err := f.Eval.RenderParts(ctx, written.Text)
	if err != nil {
		return "", place(written, err)
	}
	var trusted, rest strings.Builder
	authored := true
	for _, part := range parts {
		if authored = authored && (part.Expr == "" || f.Run.trusts(part.Text)); authored {
			trusted.WriteString(part.Text)
		} else {
			rest.WriteString(part.Text)
		}
	}
	path, err := confine(trusted.String(), rest.String())
	return path, place(written, err)
}

func (r *Run) trusts(text string) bool { return text != "" && r.Trusted[text] || r.Made[text] }

// InputPath is Path for a file to read, which is relative to the file that names it.
func (f *Flow) InputPath(ctx context.Context, written *spec.Value) (string, error) {
	path, err := f.path(ctx, written, f.Run.ConfineRead)
	if err != nil {
		return "", err
	}
	if !f.Run.Made[path] {
		path = written.Pos.Resolve(path)
	}
	return path, place(written, f.Run.Limits.CheckRead(path))
}

// OutputPath is Path for a file to write, which is relative to the working folder.
func (f *Flow) OutputPath(ctx context.Context, written *spec.Value) (string, error) {
	path, err := f.Path(ctx, written)
	if err != nil {
		return "", err
	}
	path = f.Run.InDir(path)
	return path, place(written, f.Run.Limits.CheckWrite(path))
}

// Claim reserves a free name for a new file: this path, or one with a suffix.
func (r *Run) Claim(path string) (string, error) {
	if err := r.Limits.CheckWrite(path); err != nil {
		return "", err
	}
	return outfile.Claim(path)
}

// InDir puts a relative path under the working folder. A slash at its end, which marks a folder, is kept.
func (r *Run) InDir(path string) string {
	if r.Dir == "" || filepath.IsAbs(path) {
		return path
	}
	return r.Dir + string(filepath.Separator) + path
}

// Confine joins the trusted start of a path with the rest, which came from data and may not leave that folder.
func Confine(trusted, rest string) (string, error) {
	if trusted+rest == "" {
		return "", fault.Failed("the path is empty")
	}
	folder, start := filepath.Split(trusted)
	// A backslash separates on Windows, and a flow should mean the same everywhere.
	if rest != "" && !filepath.IsLocal(strings.ReplaceAll(start+rest, `\`, "/")) {
		return "", fault.Failed("%q would leave the folder %q", start+rest, filepath.Clean(folder)).
			WithHint("a name from a page or a table cannot choose the folder; write the folder in the flow, or pass it with --input")
	}
	return trusted + rest, nil
}

// ConfineRead is Confine for a file to read. A server's caller may not name one in the flow's own folder, which may hold secrets.
func (r *Run) ConfineRead(trusted, rest string) (string, error) {
	if folder, _ := filepath.Split(trusted); r.UntrustedInputs && rest != "" && filepath.Clean(folder) == "." {
		return "", fault.Failed("%q comes from a caller or a page, which cannot choose among the server's files", trusted+rest).
			WithHint("write a folder before it in the flow, as in inbox/${{ inputs.file }}")
	}
	return Confine(trusted, rest)
}

// Files are the paths to read in a list of texts. Each is relative to the file that holds it.
func (f *Flow) Files(ctx context.Context, list *spec.Value) ([]string, error) {
	var files []string
	for _, item := range list.Items {
		rendered, err := f.Eval.Render(ctx, item.Text)
		if err != nil {
			return nil, place(item, err)
		}
		members, isList := rendered.([]any)
		if !isList {
			path, err := f.path(ctx, item, f.Run.ConfineRead)
			if err != nil {
				return nil, err
			}
			files = append(files, item.Pos.Resolve(path))
		}
		for _, member := range members {
			path, _ := member.(string)
			if !f.Run.trusts(path) {
				if _, err := f.Run.ConfineRead("", path); err != nil {
					return nil, place(item, err)
				}
			}
			files = append(files, item.Pos.Resolve(path))
		}
	}
	for _, file := range files {
		if err := f.Run.Limits.CheckRead(file); err != nil {
			return nil, place(list, err)
		}
	}
	return files, nil
}
