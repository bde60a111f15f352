package stepenv

import (
	"context"
	"os"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/pkg/spec"
)

// maxFileBytes limits a file that passes through the driver, which takes it in one message.
const maxFileBytes = 50 << 20

// ReadFile reads the file that a value names, relative to the file that holds the value.
func (f *Flow) ReadFile(ctx context.Context, written *spec.Value) (path string, content []byte, err error) {
	if path, err = f.InputPath(ctx, written); err != nil {
		return "", nil, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return "", nil, At(written.Pos, fault.Failed("%s is larger than %d MB", path, maxFileBytes>>20))
	}
	if content, err = os.ReadFile(path); err != nil {
		return "", nil, At(written.Pos, fault.Failed("%s could not be read: %w", path, safefile.Cause(err)).WithHint("the path is relative to this file"))
	}
	return path, content, nil
}
