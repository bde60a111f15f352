package engine

import (
	"context"
	"path"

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

func (a *attempt) recording(flow *spec.Flow) browser.Recording {
	record := browser.Recording{HAR: a.options.HAR}
	if a.options.Trace && a.mayTrace() {
		record.Trace = flow.File
	}
	return record
}

// mayTrace says why not. It is asked again at the end, since totp makes secrets as the flow runs.
func (a *attempt) mayTrace() bool {
	if a.options.Unredacted || !a.madeSecret && !a.hasSecrets(a.job.Flow) {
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

func (a *attempt) addSecret(value string) {
	a.madeSecret = true
	a.redactor.Add(value)
}

// saveRecordings runs after an interrupt too. A recording that is lost does not change how the flow ended.
func (v *visit) saveRecordings(ctx context.Context, flow *spec.Flow) {
	ctx, folder := context.WithoutCancel(ctx), ""
	if flow != v.job.Flow {
		folder = "session"
	}
	if v.opened.Record.Trace != "" && v.mayTrace() {
		if err := v.shared.Page.SaveTrace(ctx, v.events.Path(path.Join(folder, traceFile))); err != nil {
			v.events.Warn("the trace could not be saved: " + err.Error())
		}
	}
	if !v.opened.Record.HAR {
		return
	}
	var archive []byte
	raw, err := v.shared.Page.TakeHAR(ctx)
	if err == nil {
		archive, err = har.Clean(raw, &v.redactor, v.opened.Headers)
	}
	if err != nil {
		v.events.Warn("the HAR file could not be saved: " + err.Error())
		return
	}
	v.events.Save(path.Join(folder, harFile), archive)
}
