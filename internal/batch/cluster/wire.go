// Package cluster runs jobs on other machines, through Temporal.
//
// Each job is a short workflow of its own around one activity, so no history
// grows with a batch. The suite on the client still decides what starts when.
package cluster

import (
	"encoding/json"
	"time"

	"go.temporal.io/sdk/converter"
)

// DefaultQueue is the task queue that clients and workers meet on.
const DefaultQueue = "rpa"

// The names and shapes in this file are a format: histories hold them, and
// clients and workers of different releases share them.
const (
	wireVersion = 1

	jobWorkflow   = "rpa.job"
	chunkWorkflow = "rpa.chunk"
	runActivity   = "rpa.run"
	onceUpdate    = "once"
)

const (
	// maxPayload leaves room under Temporal's 2 MB.
	maxPayload = 1_500_000
	// maxTries limits the tries of a job, in case it is what crashes its workers.
	maxTries = 3
	// lostAfter is how long a worker may stay silent.
	lostAfter = 15 * time.Second
)

// jobRequest is a job as it travels. Its paths are the client's, made absolute and portable.
type jobRequest struct {
	Version int `json:"version"`
	// Run is shared by the jobs of one command, which share logins and heals on each worker.
	Run      string          `json:"run"`
	Settings json.RawMessage `json:"settings,omitempty"`
	// Cwd is the client's working folder.
	Cwd   string `json:"cwd"`
	Flow  string `json:"flow"`
	Files []file `json:"files"`

	Inputs        json.RawMessage `json:"inputs"`
	SessionInputs json.RawMessage `json:"session_inputs"`
	Row           int             `json:"row,omitempty"`
	Key           string          `json:"key,omitempty"`
	Dir           string          `json:"dir"`
	// Repeatable is false for a row whose flow has no once step to tell how far a lost worker got.
	Repeatable bool `json:"repeatable"`
	// Try counts from 1, and is set by the workflow.
	Try int `json:"try,omitempty"`
}

// file has its content in Data or in Chunks, or stays where it is.
type file struct {
	Path string `json:"path"`
	Data []byte `json:"data,omitempty"`
	// Chunks are the IDs of the workflows whose inputs make up a large file.
	Chunks []string `json:"chunks,omitempty"`
	// Own is set for a file of secrets: it is where the worker keeps its own, from its working folder.
	Own string `json:"own,omitempty"`
}

// claim asks the workflow for permission to run a once step.
type claim struct {
	Try  int    `json:"try"`
	Step string `json:"step"`
}

// workerResult is what a worker sends back.
type workerResult struct {
	// Result is a result.Flow, kept as text so that its numbers stay exact.
	Result json.RawMessage `json:"result,omitempty"`
	// Abandoned is a job that was cut off because its worker was told to stop.
	Abandoned bool         `json:"abandoned,omitempty"`
	Locks     []lockChange `json:"locks,omitempty"`
}

// lockChange is what a worker has learned about a flow.
type lockChange struct {
	Flow   string `json:"flow"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

// jobResult is how a job's workflow ended. With no Result, no worker finished the job.
type jobResult struct {
	workerResult
	// Reached is the key of the once step that was reached, if any.
	Reached string `json:"reached,omitempty"`
	// Lost counts the workers that took the job and did not finish it.
	Lost      int  `json:"lost,omitempty"`
	Cancelled bool `json:"cancelled,omitempty"`
	// Unsure is a lost job that may have taken effect.
	Unsure bool `json:"unsure,omitempty"`
	// Problem is what went wrong with the last try.
	Problem string `json:"problem,omitempty"`
}

// decode reads a payload from a history.
var decode = converter.GetDefaultDataConverter().FromPayloads
