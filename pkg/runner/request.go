package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/suggest"
	"github.com/rpa/rpa/internal/batch/suite"
	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/healing/locate"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// Request is one run. A field with no comment is the flag of that name in `rpa run`, and its zero value is the flag's default.
type Request struct {
	// ID comes back in the result and in each event. One is made up where it is empty.
	ID string
	// Dir is the working folder, and the process's own where empty. Relative Paths, Data, Out and Ledger start there,
	// as do the files that download, write, pdf and save_state make.
	Dir string
	// Paths are flows, and folders of flows.
	Paths []string
	// Inputs are Go values, or text as a person would type it.
	Inputs map[string]any
	// Getenv reads secrets, inputs' variables and the model's settings. It is Config.Getenv where nil.
	Getenv func(string) string

	// Environment is --env.
	Environment          string
	BaseURL, Device      string
	Timeout, FlowTimeout time.Duration

	// Out is the results folder, rpa-results where empty. Runs at the same time each need their own.
	Out string
	// Reports writes results.json, junit.xml, report.html and rows.csv into Out, as the command does.
	Reports                                 bool
	StepScreenshots, Trace, HAR, Unredacted bool

	// FailOnHeal goes into the result and its reports. It changes no status.
	FailOnHeal bool
	// UpdateSnapshots cannot be used with Cluster, whose workers have only copies of the pictures.
	UpdateSnapshots bool

	// Fallback is auto, local or off.
	Fallback string
	Frozen   bool
	Model    string
	// MaxModelCalls limits the whole run: 0 is no limit, and less than 0 allows none.
	MaxModelCalls int

	// List runs and writes nothing. The result has what would run, as skipped.
	List, LastFailed       bool
	Grep                   string
	RepeatEach             int
	Tags                   []string
	Workers                int
	Shard                  string
	Retries                int
	FailFast               bool
	MaxConsecutiveFailures int
	Rate                   string

	Data, Key, Sheet string
	Resume, Again    bool
	Rerun, MarkDone  []string
	// Ledger may be shared by runs at the same time, unless they run the same flow.
	Ledger string
	// Cluster is --temporal and --queue. Where it is nil, the flows run in the Runner's browser.
	Cluster *Cluster
	Store   string

	// OnEvent is told of each event, one at a time. The flow waits for it.
	OnEvent func(Event)
	// Confirm asks a person about an action that the model flagged. Without it, such an action fails.
	Confirm func(ctx context.Context, question string) (bool, error)
	// OnPause asks a person to approve a pause step, and may be called for several flows at once. Its context ends
	// when the answer is no longer needed. Without it, a pause fails unless it has until and the browser is headed.
	OnPause func(context.Context, result.Pause) (approved bool, err error)
	// Link is an address at which people can see this run. It goes into the messages of notify.
	Link string
	// OnFailure holds a flow at a failed step, with its page open, until it returns. It is what --debug uses.
	OnFailure func(context.Context, Paused) Decision

	// served is nil unless rpa serve made the request.
	served *suite.Served
}

// resolve fills in the defaults, and joins relative paths to Dir.
func (q Request) resolve(getenv func(string) string) (Request, error) {
	if q.Getenv == nil {
		q.Getenv = getenv
	}
	if q.ID == "" {
		q.ID = time.Now().UTC().Format("20060102-150405-") + rand.Text()[:8]
	}
	if q.Dir != "" {
		q.Dir = safefile.Abs(q.Dir)
	}
	paths := make([]string, len(q.Paths))
	for i, path := range q.Paths {
		paths[i] = q.inDir(path)
	}
	q.Paths, q.Data, q.Out, q.Ledger = paths, q.inDir(q.Data), q.inDir(q.Out), q.inDir(q.Ledger)
	if q.Store != "" && q.Cluster == nil {
		return q, fault.BadUsage("--store brings files from workers, and this run has none").WithHint("add --temporal HOST:PORT, or leave out --store")
	}
	if err := checkDevice(q.Device); err != nil {
		return q, err
	}
	id, onEvent := q.ID, oneAtATime(q.OnEvent)
	q.OnEvent = func(event Event) {
		event.RunID = id
		onEvent(event)
	}
	if q.UpdateSnapshots && q.Cluster != nil {
		return q, fault.BadUsage("--update-snapshots cannot be used with --temporal").WithHint("run it on this machine, where the pictures are kept")
	}
	q.Fallback = cmp.Or(q.Fallback, string(locate.Auto))
	return q, wiring.CheckFallback(q.Fallback)
}

func checkDevice(name string) error {
	if name == "" {
		return nil
	}
	fields := spec.BrowserFields()
	devices := fields[slices.IndexFunc(fields, func(field spec.Field) bool { return field.Name == "device" })].Choices
	if slices.ContainsFunc(devices, func(known string) bool { return strings.EqualFold(known, name) }) {
		return nil
	}
	return fault.BadUsage("Playwright knows no device %q", name).WithHint("%s", suggest.Hint(name, devices, "it knows"))
}

func (q Request) inDir(path string) string {
	if q.Dir == "" || path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(q.Dir, path)
}

func (q Request) engineOptions() engine.Options {
	options := engine.Options{
		Dir: q.Dir, Out: q.Out, BaseURL: q.BaseURL, Timeout: q.Timeout, FlowTimeout: q.FlowTimeout,
		Environment: q.Environment, Device: q.Device,
		Model: q.Model, MaxModelCalls: q.MaxModelCalls, Fallback: locate.Fallback(q.Fallback), Frozen: q.Frozen,
		PictureEveryStep: q.StepScreenshots, Trace: q.Trace, HAR: q.HAR, Unredacted: q.Unredacted, UpdateSnapshots: q.UpdateSnapshots,
		Inputs: q.Inputs, Getenv: q.Getenv, OnEvent: q.OnEvent, Confirm: q.Confirm, OnPause: q.OnPause,
	}
	if q.served != nil {
		options.Inputs, options.UntrustedInputs, options.SecretInputs = nil, true, q.served.SecretInputs
	}
	return options
}

func (q Request) suiteOptions(verbs []spec.VerbDef) suite.Options {
	return suite.Options{
		Paths: q.Paths, Verbs: verbs, Inputs: q.Inputs, Getenv: q.Getenv, Data: q.Data, Key: q.Key, Sheet: q.Sheet, BaseURL: q.BaseURL, Out: q.Out,
		Dir: q.Dir, Environment: q.Environment, Device: q.Device, FailOnHeal: q.FailOnHeal,
		Grep: q.Grep, List: q.List, LastFailed: q.LastFailed, RepeatEach: q.RepeatEach,
		Tags: q.Tags, Shard: q.Shard, Workers: q.Workers, Retries: q.Retries, FailFast: q.FailFast,
		MaxFailures: q.MaxConsecutiveFailures, Rate: q.Rate,
		Resume: q.Resume, Again: q.Again, Rerun: q.Rerun, MarkDone: q.MarkDone, Ledger: q.Ledger, Served: q.served, OnEvent: q.OnEvent,
	}
}

func oneAtATime(onEvent func(Event)) func(Event) {
	var mutex sync.Mutex
	return func(event Event) {
		if onEvent != nil {
			mutex.Lock()
			defer mutex.Unlock()
			onEvent(event)
		}
	}
}
