package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/batch/s3"
)

const (
	// A job request carries small files itself, up to a sum. Any other is sent once, to the store or in chunks.
	inlineFile  = 16 << 10
	inlineTotal = 256 << 10
	// chunkSize is 480 KB once encoded, under the size at which Temporal warns.
	chunkSize = 360 << 10
	maxFile   = 50 << 20
	// chunkTTL is half of the shortest retention that Temporal allows.
	chunkTTL = 30 * time.Minute
)

// source is a flow's file as it was when the run began, so that an edit in mid-run reaches no row.
type source struct {
	path string
	data []byte
	// unread is an upload that has no data yet.
	unread bool
}

// sentFile is a file that the server or the store already has.
type sentFile struct {
	mu sync.Mutex
	file
	at time.Time
}

func readLimited(path string) ([]byte, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, fault.BadUsage("cannot read %s: %w", path, safefile.Cause(err))
	}
	defer func() { _ = source.Close() }()
	data, err := io.ReadAll(io.LimitReader(source, maxFile+1))
	if len(data) > maxFile {
		return nil, fault.BadUsage("%s is larger than the %d MB that can be sent to a worker", path, maxFile>>20).
			WithHint("add --store; or put it on the workers' own disks, and name it by its absolute path")
	}
	return data, err
}

// pack lists each file that a job needs, once.
func (c *Client) pack(ctx context.Context, j job.Job) ([]file, error) {
	var files []file
	listed := func(path string) bool {
		return slices.ContainsFunc(files, func(f file) bool { return f.Path == portable(path) })
	}
	needed := filesOf(ctx, j, c.options.UntrustedInputs)
	for _, path := range needed.private {
		if own, err := filepath.Rel("/"+c.cwd, "/"+portable(path)); err == nil && !listed(path) {
			files = append(files, file{Path: portable(path), Own: filepath.ToSlash(own)})
		}
	}
	wanted := slices.Clone(c.sources[j.Flow])
	for _, path := range needed.uploads {
		s := source{path: path}
		// A store takes a large file straight from the disk.
		if info, err := os.Stat(path); c.store != nil && err == nil && info.Size() > inlineFile {
			s.unread = true
		} else if s.data, err = readLimited(path); err != nil {
			return nil, err
		}
		wanted = append(wanted, s)
	}
	room := inlineTotal
	for _, s := range wanted {
		switch {
		case listed(s.path):
		case !s.unread && len(s.data) <= min(inlineFile, room):
			files, room = append(files, file{Path: portable(s.path), Data: s.data}), room-len(s.data)
		default:
			f, err := c.sendOnce(ctx, s)
			if err != nil {
				return nil, err
			}
			files = append(files, f)
		}
	}
	return files, nil
}

// sendOnce sends a large file for the first job that needs it: to the store, or else in chunks.
func (c *Client) sendOnce(ctx context.Context, s source) (_ file, err error) {
	entry, _ := c.sent.LoadOrStore(portable(s.path), &sentFile{})
	sent, _ := entry.(*sentFile)
	sent.mu.Lock()
	defer sent.mu.Unlock()
	if sent.Object != nil || time.Since(sent.at) < chunkTTL {
		return sent.file, nil
	}
	f := file{Path: portable(s.path)}
	switch {
	case c.store == nil:
		f.Chunks, err = c.sendChunks(ctx, s.data)
	case s.unread:
		f.Object = &s3.Object{}
		*f.Object, err = putFile(ctx, c.store, c.run, s.path)
	default:
		f.Object = &s3.Object{}
		*f.Object, err = c.store.Put(ctx, c.run, bytes.NewReader(s.data))
	}
	if err == nil {
		sent.file, sent.at = f, time.Now()
	}
	return f, err
}

func (c *Client) sendChunks(ctx context.Context, data []byte) (chunks []string, _ error) {
	for chunk := range slices.Chunk(data, chunkSize) {
		id := "rpa-chunk-" + rand.Text()
		if err := c.start(ctx, id, chunkWorkflow, chunk); err != nil {
			return nil, err
		}
		chunks = append(chunks, id)
	}
	return chunks, nil
}

// content is a file as the worker puts it together again.
func (f file) content(ctx context.Context, server client.Client) ([]byte, error) {
	parts := [][]byte{f.Data}
	for _, id := range f.Chunks {
		var part []byte
		history := server.GetWorkflowHistory(ctx, id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
		if !history.HasNext() {
			return nil, fmt.Errorf("the server no longer has %s", id)
		}
		first, err := history.Next()
		if err == nil {
			err = decode(first.GetWorkflowExecutionStartedEventAttributes().GetInput(), &part)
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return bytes.Join(parts, nil), nil
}
