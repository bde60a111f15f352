package cli

import (
	"encoding/json"
	"time"

	"github.com/spf13/pflag"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/cluster"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/healing/locate"
)

// clusterFlags say where clients and workers meet.
type clusterFlags struct {
	server cluster.Server
	flags  *pflag.FlagSet
}

func (f *clusterFlags) add(flags *pflag.FlagSet, usage string) {
	f.flags = flags
	flags.StringVar(&f.server.Address, "temporal", "", usage)
	flags.StringVar(&f.server.Queue, "queue", cluster.DefaultQueue, "the `name` of the Temporal task queue")
}

func (f *clusterFlags) given() bool { return f.flags.Changed("temporal") || f.flags.Changed("queue") }

func (f *clusterFlags) resolve(c *console, getenv func(string) string) cluster.Server {
	server := f.server
	server.Getenv, server.Environ = getenv, c.environ
	return server
}

func (f *clusterFlags) newClient(c *console, options engine.Options) (*cluster.Client, error) {
	if !f.flags.Changed("temporal") {
		return nil, fault.BadUsage("--queue is a queue of Temporal's").WithHint("add --temporal HOST:PORT")
	}
	for _, local := range []string{"headed", "connect", "debug"} {
		if f.flags.Changed(local) {
			return nil, fault.BadUsage("--%s is about a browser on this machine, and with --temporal the workers have the browsers", local).
				WithHint("leave out one of the two")
		}
	}
	settings, err := json.Marshal(settingsOf(options))
	if err != nil {
		return nil, err
	}
	return cluster.NewClient(cluster.ClientOptions{Server: f.resolve(c, options.Getenv), Settings: settings, OnEvent: options.OnEvent}), nil
}

// remoteSettings are the flags of `rpa run` that travel to workers. Their names are part of the cluster's format.
type remoteSettings struct {
	BaseURL          string          `json:"base_url,omitempty"`
	Timeout          time.Duration   `json:"timeout,omitempty"`
	FlowTimeout      time.Duration   `json:"flow_timeout,omitempty"`
	Model            string          `json:"model,omitempty"`
	MaxModelCalls    int             `json:"max_model_calls,omitempty"`
	Fallback         locate.Fallback `json:"fallback,omitempty"`
	Frozen           bool            `json:"frozen,omitempty"`
	PictureEveryStep bool            `json:"step_screenshots,omitempty"`
	Trace            bool            `json:"trace,omitempty"`
	HAR              bool            `json:"har,omitempty"`
	Unredacted       bool            `json:"unredacted,omitempty"`
	Inputs           map[string]any  `json:"inputs,omitempty"`
}

func settingsOf(o engine.Options) remoteSettings {
	return remoteSettings{
		BaseURL: o.BaseURL, Timeout: o.Timeout, FlowTimeout: o.FlowTimeout, Model: o.Model, MaxModelCalls: o.MaxModelCalls,
		Fallback: o.Fallback, Frozen: o.Frozen, PictureEveryStep: o.PictureEveryStep, Inputs: o.Inputs,
		Trace: o.Trace, HAR: o.HAR, Unredacted: o.Unredacted,
	}
}

func (s remoteSettings) options() engine.Options {
	return engine.Options{
		BaseURL: s.BaseURL, Timeout: s.Timeout, FlowTimeout: s.FlowTimeout, Model: s.Model, MaxModelCalls: s.MaxModelCalls,
		Fallback: s.Fallback, Frozen: s.Frozen, PictureEveryStep: s.PictureEveryStep, Inputs: s.Inputs,
		Trace: s.Trace, HAR: s.HAR, Unredacted: s.Unredacted,
	}
}
