package suite

import (
	"cmp"
	"math"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

// Options are the flags of `rpa run` that decide what runs, and when.
type Options struct {
	// Paths are flows, and folders of flows.
	Paths []string
	Verbs []spec.VerbDef
	// Inputs are text as a person types it, or Go values.
	Inputs map[string]any
	// Getenv reads the variables that inputs name. It may be nil.
	Getenv func(string) string
	// Data, Key and Sheet replace the table, key column and sheet that flows name.
	Data, Key, Sheet string
	// BaseURL is what replaces the flows' own, so that a resumed run notices another site.
	BaseURL string
	// Environment is one of those in rpa.yaml, or empty.
	Environment string
	// Dir is the working folder, or empty for the process's.
	Dir string
	// Out is the results folder.
	Out string
	// Ledger is the folder that remembers rows across runs, or empty.
	Ledger string
	// Served is nil unless a server runs the flow for a caller.
	Served *Served

	// Tags keeps the flows that have any of them.
	Tags []string
	// Grep keeps the flows whose name, path or @tag it matches, in any letter case.
	Grep string
	// LastFailed resumes the run in Out, and keeps only what did not pass there.
	LastFailed bool
	// RepeatEach is how many times each flow or row runs. At 0 that is once.
	RepeatEach int
	// List gives what would run as a result, and runs nothing.
	List bool
	// Shard is "i/n", or empty.
	Shard string
	// Workers is how many jobs run at once. At 0, flows run side by side and each table's rows one at a time.
	Workers int
	Retries int
	// FailFast and MaxFailures, which counts failures in a row, stop new jobs. Those under way end as they would.
	FailFast    bool
	MaxFailures int
	// Quit is asked before each start, and ends the run once a person has said so. It may be nil.
	Quit func() bool
	// Rate is the most starts in a span of time, such as 30/m, or empty.
	Rate string

	Resume, Again bool
	// Rerun and MarkDone name rows in doubt, and imply Resume.
	Rerun, MarkDone []string

	// Device and FailOnHeal only go into the result.
	Device     string
	FailOnHeal bool

	// OnFlows is told which flows were chosen, before their inputs and tables are read. It may be nil.
	OnFlows func([]*spec.Flow)
	// OnEvent gets the events that belong to no flow. It may be nil.
	OnEvent func(result.Event)
	// Report is called with the result while the results folder is still held. It may be nil.
	Report func(*result.Run) error
}

// settings are options that were checked and read.
type settings struct {
	Options
	shard, shards int
	grep          *regexp.Regexp
	// gap is the least time between two starts.
	gap time.Duration
}

func (o Options) read() (*settings, error) {
	s := &settings{Options: o, shard: 1, shards: 1}
	s.Resume = o.Resume || o.LastFailed || len(o.Rerun)+len(o.MarkDone) > 0
	if s.Getenv == nil {
		s.Getenv = func(string) string { return "" }
	}
	if err := s.readChoices(); err != nil {
		return nil, err
	}
	switch {
	case o.Out == "":
		return nil, fault.BadUsage("--out is empty").WithHint("name a folder for the results")
	case s.Resume && o.Again:
		return nil, fault.BadUsage("--resume goes on with a run and --again starts it over, so they cannot be given together").
			WithHint("to run one row in doubt again, use --resume --rerun ROW")
	}
	return s, cmp.Or(
		notNegative("--workers", o.Workers), notNegative("--retries", o.Retries), notNegative("--max-consecutive-failures", o.MaxFailures),
		s.readShard(), s.readRate())
}

func notNegative(flag string, value int) error {
	if value < 0 {
		return fault.BadUsage("%s cannot be %d", flag, value).WithHint("give a count, or leave the flag out")
	}
	return nil
}

func (s *settings) readShard() error {
	if s.Shard == "" {
		return nil
	}
	shard, shards, _ := strings.Cut(s.Shard, "/")
	s.shard, _ = strconv.Atoi(strings.TrimSpace(shard))
	s.shards, _ = strconv.Atoi(strings.TrimSpace(shards))
	if s.shard < 1 || s.shard > s.shards || s.shards > math.MaxInt32 {
		return fault.BadUsage("--shard %q is not a shard", s.Shard).WithHint("write i/n with i from 1 to n, such as 2/3")
	}
	s.Shard = strconv.Itoa(s.shard) + "/" + strconv.Itoa(s.shards)
	return nil
}

var rateUnits = map[string]string{
	"s": "1s", "sec": "1s", "second": "1s", "m": "1m", "min": "1m", "minute": "1m", "h": "1h", "hour": "1h",
}

func (s *settings) readRate() error {
	if s.Rate == "" {
		return nil
	}
	starts, per, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(s.Rate, " ", "")), "/")
	count, _ := strconv.Atoi(starts)
	span, _ := time.ParseDuration(cmp.Or(rateUnits[per], per))
	if count < 1 || span <= 0 {
		return fault.BadUsage("--rate %q is not a rate", s.Rate).WithHint("write a whole number of starts and a span of time, such as 30/m, 2/s or 1/10s")
	}
	s.gap = span / time.Duration(count)
	return nil
}

// DefaultWorkers is at least 2, so that one flow runs while another waits for its site, and at most 8, the most that one browser keeps up with.
func DefaultWorkers() int { return min(max(runtime.GOMAXPROCS(0), 2), 8) }

func (s *settings) emit(event result.Event) {
	if s.OnEvent != nil {
		event.Time = time.Now()
		s.OnEvent(event)
	}
}
