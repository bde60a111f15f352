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
)

const (
	// A job request carries small files itself, up to a sum. Any other is sent once, in chunks.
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
}

// sent is a file whose chunks the server has.
type sent struct {
	mu     sync.Mutex
	chunks []string
	at     time.Time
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
			WithHint("put it on the workers' own disks, and name it by its absolute path")
	}
	return data, err
}

// pack lists each file that a job needs, once.
func (c *Client) pack(ctx context.Context, j job.Job) ([]file, error) {
	var files []file
	listed := func(path string) bool {
		return slices.ContainsFunc(files, func(f file) bool { return f.Path == portable(path) })
	}
	l := filesOf(ctx, j)
	for _, path := range l.private {
		if own, err := filepath.Rel("/"+c.cwd, "/"+portable(path)); err == nil && !listed(path) {
			files = append(files, file{Path: portable(path), Own: filepath.ToSlash(own)})
		}
	}
	wanted := slices.Clone(c.sources[j.Flow])
	for _, path := range l.uploads {
		data, err := readLimited(path)
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, source{path, data})
	}
	room := inlineTotal
	for _, s := range wanted {
		if listed(s.path) {
			continue
		}
		f := file{Path: portable(s.path)}
		var err error
		if len(s.data) <= min(inlineFile, room) {
			f.Data, room = s.data, room-len(s.data)
		} else if f.Chunks, err = c.sendChunks(ctx, f.Path, s.data); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

func (c *Client) sendChunks(ctx context.Context, path string, data []byte) ([]string, error) {
	entry, _ := c.sent.LoadOrStore(path, &sent{})
	s, _ := entry.(*sent)
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.at) < chunkTTL {
		return s.chunks, nil
	}
	var chunks []string
	for chunk := range slices.Chunk(data, chunkSize) {
		id := "rpa-chunk-" + rand.Text()
		if err := c.start(ctx, id, chunkWorkflow, chunk); err != nil {
			return nil, err
		}
		chunks = append(chunks, id)
	}
	s.chunks, s.at = chunks, time.Now()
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
