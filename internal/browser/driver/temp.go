package driver

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Each driver keeps its browser's profile, downloads and raw recordings in one private folder. The driver
// removes it as it exits, which it does when rpa is killed. rpa removes it where the driver was killed.

// tempVariable tells launcher.js how the folder's name begins. It ends in the driver's process id.
const tempVariable = "RPA_DRIVER_TEMP"

// prepareEnvironment is the only way to configure playwright-go and the driver that it starts.
func prepareEnvironment() {
	_ = os.Setenv(tempVariable, filepath.Join(os.TempDir(), "rpa-"+rand.Text()[:10]))
	// With this, playwright-go prints every message to standard output, secrets included.
	_ = os.Unsetenv("DEBUGP")
}

// TempDir is the private folder of this driver.
func (p *Process) TempDir() string {
	return fmt.Sprintf("%s-%d", os.Getenv(tempVariable), p.driver.Pid())
}

// removeTemp tries several times, since a browser that has lost its driver still writes to its profile as it exits.
func (p *Process) removeTemp() {
	const tries, pause = 10, 500 * time.Millisecond
	for try := 0; try < tries && exists(p.TempDir()); try++ {
		_ = os.RemoveAll(p.TempDir())
		time.Sleep(pause)
	}
}
