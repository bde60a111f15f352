package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/s3"
	"github.com/rpa/rpa/pkg/result"
)

// With a store, a run's large inputs and results and its workers' files go through a folder of the run's name.

// madeFolder is where, in a flow's results folder, the client puts the files that its steps made on the worker.
const madeFolder = "files"

// maxInlineResult is the most that goes into Temporal's history when there is a store.
const maxInlineResult = 64 << 10

// storeInputs moves a request's inputs to the store where they are large.
func (c *Client) storeInputs(ctx context.Context, request *jobRequest) error {
	if len(request.Inputs)+len(request.SessionInputs)+len(request.Settings) <= inlineFile {
		return nil
	}
	encoded, err := json.Marshal(request.jobInputs)
	if err != nil {
		return err
	}
	object, err := c.store.Put(ctx, c.run, bytes.NewReader(encoded))
	request.jobInputs, request.StoredInputs = jobInputs{}, &object
	return err
}

func putFile(ctx context.Context, store *s3.Store, folder, name string) (s3.Object, error) {
	content, err := os.Open(name)
	if err != nil {
		return s3.Object{}, fault.BadUsage("cannot read %s: %w", name, safefile.Cause(err))
	}
	defer func() { _ = content.Close() }()
	return store.Put(ctx, folder, content)
}

func getFile(ctx context.Context, store *s3.Store, object s3.Object, name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return store.Get(ctx, object, func(content io.Reader) error {
		return safefile.Write(name, safefile.Options{}, func(w io.Writer) error {
			_, err := io.Copy(w, content)
			return err
		})
	})
}

func getJSON(ctx context.Context, store *s3.Store, object s3.Object, into any) error {
	encoded, err := store.Bytes(ctx, object)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

// openStore connects a worker to the store that a job names, and fetches the job's inputs. It gives nil for a job with none.
func (s *jobWorker) openStore(ctx context.Context, request *jobRequest) (*s3.Store, error) {
	if request.Store == "" {
		return nil, nil //nolint:nilnil // No store is no error.
	}
	store, err := s3.New(request.Store, s.Getenv)
	if err == nil && request.StoredInputs != nil {
		err = getJSON(ctx, store, *request.StoredInputs, &request.jobInputs)
	}
	return store, err
}

// storeFiles puts a flow's results folder and the files that it made into the store. It gives all of them or none.
func storeFiles(ctx context.Context, store *s3.Store, run string, flow *result.Flow, made []string) (files []storedFile, err error) {
	sources := map[string]string{}
	dir := filepath.Join(flow.Worker.Out, flow.Dir)
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			sources[name], files = filepath.Join(dir, name), append(files, storedFile{Path: name})
		}
		return err
	})
	for _, source := range made {
		name := path.Join(madeFolder, filepath.Base(source))
		for n := 2; sources[name] != ""; n++ {
			name = path.Join(madeFolder, strconv.Itoa(n), filepath.Base(source))
		}
		if safefile.IsFile(source) {
			sources[name], files = source, append(files, storedFile{Path: name, Made: true})
		}
	}
	for i := 0; err == nil && i < len(files); i++ {
		files[i].Object, err = putFile(ctx, store, run, sources[files[i].Path])
	}
	if err != nil {
		return nil, err
	}
	return files, nil
}

// storeResult gives a large result a short form for the history, which has at least its status.
func storeResult(ctx context.Context, store *s3.Store, run string, sent *workerResult, flow *result.Flow, encode func(*result.Flow) ([]byte, error)) (err error) {
	if sent.Result, err = encode(flow); err != nil {
		return err
	}
	whole, err := json.Marshal(sent)
	if err != nil || len(whole) <= maxInlineResult {
		return err
	}
	object, err := store.Put(ctx, run, bytes.NewReader(whole))
	if err == nil {
		sent.Whole, sent.Files = &object, nil
		sent.setResult(flow, maxInlineResult, encode)
	}
	return err
}

var errNoStore = errors.New("this run has no --store")

// fetchResult replaces the short form of a result with the whole.
func (c *Client) fetchResult(ctx context.Context, sent *workerResult) error {
	if sent.Whole == nil {
		return nil
	}
	if c.store == nil {
		return errNoStore
	}
	var whole workerResult
	err := getJSON(ctx, c.store, *sent.Whole, &whole)
	if err == nil {
		*sent = whole
	}
	return err
}

// fetchFiles copies a worker's files into the results folder, where the reports look for those of a local flow.
func (c *Client) fetchFiles(ctx context.Context, flow *result.Flow, files []storedFile) error {
	if len(files) == 0 || flow.Worker == nil {
		return nil
	}
	if c.store == nil {
		return errNoStore
	}
	var made []string
	for _, f := range files {
		if !filepath.IsLocal(flow.Dir) || path.Clean(flow.Dir) == "." || !filepath.IsLocal(f.Path) || strings.Contains(f.Path, `\`) {
			return errors.New("a path leads outside the flow's folder")
		}
		if err := getFile(ctx, c.store, f.Object, filepath.Join(c.options.Out, flow.Dir, f.Path)); err != nil {
			return err
		}
		if f.Made {
			made = append(made, path.Join(flow.Dir, f.Path))
		}
	}
	flow.Worker.Out, flow.Files = "", made
	return nil
}
