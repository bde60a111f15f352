package temporal

import (
	"time"

	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/healing/locate"
)

// remoteSettings are the flags of `rpa run` that travel to workers. Their names are part of the cluster's format.
type remoteSettings struct {
	BaseURL          string          `json:"base_url,omitempty"`
	Timeout          time.Duration   `json:"timeout,omitempty"`
	FlowTimeout      time.Duration   `json:"flow_timeout,omitempty"`
	Model            string          `json:"model,omitempty"`
	Device           string          `json:"device,omitempty"`
	MaxModelCalls    int             `json:"max_model_calls,omitempty"`
	Fallback         locate.Fallback `json:"fallback,omitempty"`
	Frozen           bool            `json:"frozen,omitempty"`
	PictureEveryStep bool            `json:"step_screenshots,omitempty"`
	Trace            bool            `json:"trace,omitempty"`
	HAR              bool            `json:"har,omitempty"`
	Unredacted       bool            `json:"unredacted,omitempty"`
	Inputs           map[string]any  `json:"inputs,omitempty"`
	UntrustedInputs  bool            `json:"untrusted_inputs,omitempty"`
	SecretInputs     []string        `json:"secret_inputs,omitempty"`
}

func settingsOf(o engine.Options) remoteSettings {
	return remoteSettings{
		BaseURL: o.BaseURL, Timeout: o.Timeout, FlowTimeout: o.FlowTimeout, Model: o.Model, MaxModelCalls: o.MaxModelCalls,
		Fallback: o.Fallback, Frozen: o.Frozen, PictureEveryStep: o.PictureEveryStep, Inputs: o.Inputs,
		Device: o.Device, Trace: o.Trace, HAR: o.HAR, Unredacted: o.Unredacted, UntrustedInputs: o.UntrustedInputs, SecretInputs: o.SecretInputs,
	}
}

func (s remoteSettings) options() engine.Options {
	return engine.Options{
		BaseURL: s.BaseURL, Timeout: s.Timeout, FlowTimeout: s.FlowTimeout, Model: s.Model, MaxModelCalls: s.MaxModelCalls,
		Fallback: s.Fallback, Frozen: s.Frozen, PictureEveryStep: s.PictureEveryStep, Inputs: s.Inputs,
		Device: s.Device, Trace: s.Trace, HAR: s.HAR, Unredacted: s.Unredacted, UntrustedInputs: s.UntrustedInputs, SecretInputs: s.SecretInputs,
	}
}
