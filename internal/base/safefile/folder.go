package safefile

import (
	"errors"
	"os"
)

// SyncFolders makes the names of new files in these folders survive a power cut. Some systems cannot sync a folder, and need not.
func SyncFolders(dirs ...string) {
	for _, dir := range dirs {
		if folder, err := os.Open(dir); err == nil {
			_ = errors.Join(folder.Sync(), folder.Close())
		}
	}
}
