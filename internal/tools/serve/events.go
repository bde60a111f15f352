package serve

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"time"

	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// watchRun sends a run's events from their file, so that a slow reader holds up no flow and takes no memory.
// An event's ID is its attempt and its end in that file, from where a reader that lost its connection goes on.
func (s *Server) watchRun(w http.ResponseWriter, r *http.Request) (any, error) {
	const keepAlive = 15 * time.Second
	run, changed, err := s.queue.Get(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // For nginx.
	var attempt int
	var offset uint32
	_, _ = fmt.Sscanf(r.Header.Get("Last-Event-ID"), "%d-%d", &attempt, &offset)
	for sent, last := int64(offset), ""; err == nil; run, changed, err = s.queue.Get(run.ID) {
		if attempt != run.Attempt {
			attempt, sent = run.Attempt, 0
		}
		sent = sendProgress(w, s.queue.EventsFile(run), attempt, sent)
		if now := jsonvalue.JSON(run.Run); now != last {
			last = now
			_, _ = fmt.Fprintf(w, "event: run\ndata: %s\n\n", now)
		}
		if http.NewResponseController(w).Flush() != nil || changed == nil {
			break
		}
		select {
		case <-changed:
		case <-time.After(keepAlive):
			_, _ = io.WriteString(w, ":\n\n")
		case <-r.Context().Done():
			return nil, nil
		case <-s.stopped:
			if !isClosed(changed) {
				return nil, nil
			}
		}
	}
	return nil, nil
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

// sendProgress sends the whole lines from an offset on, and gives the offset after them.
func sendProgress(w io.Writer, path string, attempt int, offset int64) int64 {
	file, err := os.Open(path)
	if err != nil {
		return offset // The attempt has not started.
	}
	defer func() { _ = file.Close() }()
	for lines := bufio.NewReader(io.NewSectionReader(file, offset, math.MaxInt64-offset)); err == nil; {
		var line []byte
		if line, err = lines.ReadBytes('\n'); err == nil {
			offset += int64(len(line))
			_, err = fmt.Fprintf(w, "id: %d-%d\nevent: progress\ndata: %s\n", attempt, offset, line)
		}
	}
	return offset
}
