package engine

import (
	"context"
	"path"
	"time"

	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/har"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	traceFile = "trace.zip"
	harFile   = "network.har"
	noTrace   = "no trace was kept: this flow has secrets, and nothing can take them out of a trace. --unredacted keeps one all the same"
)

func (a *jobRun) captureOptions(flow *spec.Flow) browser.CaptureOptions {
	wanted := browser.CaptureOptions{HAR: a.engine.options.HAR}
	if a.engine.options.Trace && a.mayTrace() {
		wanted.Trace = flow.File
	}
	return wanted
}

// mayTrace warns when it says no. It is called again at the end, since totp creates secrets while the flow runs.
func (a *jobRun) mayTrace() bool {
	if a.engine.options.Unredacted || !a.madeSecret && !a.engine.hasSecrets(a.job.Flow) {
		return true
	}
	a.events.Warn(noTrace)
	return false
}

func (e *Engine) hasSecrets(flow *spec.Flow) bool {
	for ; flow != nil; flow = flow.Session {
		for _, file := range job.WithUsed(flow) {
			for _, declared := range file.Secrets {
				if value, _, _ := e.readSecret(declared); value != "" || !declared.Optional {
					return true
				}
			}
		}
	}
	return false
}

func (a *jobRun) addSecret(value string, expires time.Time) {
	a.madeSecret = true
	a.engine.redactor.AddUntil(value, expires)
}

// saveCaptures runs after an interrupt too. A capture that is lost does not change how the flow ended.
func (r *flowRun) saveCaptures(ctx context.Context, flow *spec.Flow) {
	ctx, folder := context.WithoutCancel(ctx), ""
	if flow != r.jobRun.job.Flow {
		folder = "session"
	}
	if r.opened.Capture.Trace != "" && r.jobRun.mayTrace() {
		if err := r.shared.Page.Capture.SaveTrace(ctx, r.events.Path(path.Join(folder, traceFile))); err != nil {
			r.events.Warn("the trace could not be saved: " + err.Error())
		} else {
			r.events.Captured(path.Join(folder, traceFile))
		}
	}
	if !r.opened.Capture.HAR {
		return
	}
	var archive []byte
	raw, err := r.shared.Page.Capture.TakeHAR(ctx)
	if err == nil {
		archive, err = har.Clean(raw, &r.engine.redactor, r.opened.Headers)
	}
	if err != nil {
		r.events.Warn("the HAR file could not be saved: " + err.Error())
		return
	}
	r.events.Save(path.Join(folder, harFile), archive)
	r.events.Captured(path.Join(folder, harFile))
}
