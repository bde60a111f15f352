// Package cluster runs jobs on other machines, through Temporal.
//
// Each job is a short workflow of its own around one activity, so no history
// grows with a batch. The suite on the client still decides what starts when.
package cluster

import (
	"encoding/json"
	"time"

	"go.temporal.io/sdk/converter"

	"github.com/rpa/rpa/internal/batch/s3"
	"github.com/rpa/rpa/pkg/result"
)

// DefaultQueue is the task queue that clients and workers meet on.
const DefaultQueue = "rpa"

// The names and shapes in this file are a format: histories hold them, and
// clients and workers of different releases share them.
const (
	// A job with no store, environment or device is still sent as format 1, which older workers read.
	wireVersion = 2

	jobWorkflow   = "rpa.job"
	chunkWorkflow = "rpa.chunk"
	runActivity   = "rpa.run"
	onceUpdate    = "once"
	reportUpdate  = "report"

	questionSignal = "question"
	answerSignal   = "answer"
)

const (
	// maxPayload leaves room under Temporal's 2 MB.
	maxPayload = 1_500_000
	// maxTries limits the tries of a job, in case it is what crashes its workers.
	maxTries          = 3
	heartbeatInterval = 3 * time.Second
	heartbeatTimeout  = 20 * time.Second
	// After a heartbeat timeout, a worker reports at reportInterval, and is lost after missing silentWaits waits in a row.
	reportInterval = 10 * time.Second
	reportWait     = 8 * time.Second
	silentWaits    = 3
)

// jobRequest is a job as it travels. Its paths are the client's, made absolute and portable.
type jobRequest struct {
	Version int `json:"version"`
	// Run is shared by the jobs of one command, which share logins and heals on each worker.
	Run string `json:"run"`
	// Store is the address of the run's store, or empty.
	Store string `json:"store,omitempty"`
	// Environment is the one to load the flow in, or empty.
	Environment string `json:"environment,omitempty"`
	// Cwd is the client's working folder.
	Cwd   string `json:"cwd"`
	Flow  string `json:"flow"`
	Files []file `json:"files"`

	jobInputs
	// StoredInputs stands in for large jobInputs.
	StoredInputs *s3.Object `json:"stored_inputs,omitempty"`
	Row          int        `json:"row,omitempty"`
	Key          string     `json:"key,omitempty"`
	Dir          string     `json:"dir"`
	// Repeatable is false for a row whose flow has no once step to tell how far a lost worker got.
	Repeatable bool `json:"repeatable"`
	// Asks is true where the client answers the flow's pauses.
	Asks bool `json:"asks,omitempty"`
	// Try counts from 1, and is set by the workflow.
	Try int `json:"try,omitempty"`
}

// jobInputs are the parts of a request that can be large. Settings has the inputs that the command gave.
type jobInputs struct {
	Settings      json.RawMessage `json:"settings,omitempty"`
	Inputs        json.RawMessage `json:"inputs"`
	SessionInputs json.RawMessage `json:"session_inputs"`
}

// file has its content in Data, Chunks or Object, or stays where it is.
type file struct {
	Path string `json:"path"`
	Data []byte `json:"data,omitempty"`
	// Chunks are the IDs of the workflows whose inputs make up a large file.
	Chunks []string   `json:"chunks,omitempty"`
	Object *s3.Object `json:"object,omitempty"`
	// Own is set for a file of secrets: it is where the worker keeps its own, from its working folder.
	Own string `json:"own,omitempty"`
}

// claim asks the workflow for permission to run a once step.
type claim struct {
	Try  int    `json:"try"`
	Step string `json:"step"`
}

// report is what a worker says after its activity has timed out: that it is still at work, or how the job ended.
type report struct {
	Try    int           `json:"try"`
	Result *workerResult `json:"result,omitempty"`
}

// question is a pause on a worker. Its picture is in Picture or, with a store, in StoredPicture.
type question struct {
	ID            string       `json:"id"`
	Try           int          `json:"try"`
	Pause         result.Pause `json:"pause"`
	Picture       []byte       `json:"picture,omitempty"`
	StoredPicture *s3.Object   `json:"stored_picture,omitempty"`
}

// answer ends the question of the same ID. Problem says why nobody could decide.
type answer struct {
	ID       string `json:"id"`
	Approved bool   `json:"approved,omitempty"`
	Problem  string `json:"problem,omitempty"`
}

// storedFile is a worker's file in the store. Path starts in the flow's results folder.
type storedFile struct {
	Path string `json:"path"`
	s3.Object
	// Made is a file that a step made, such as a download.
	Made bool `json:"made,omitempty"`
}

// workerResult is what a worker sends back.
type workerResult struct {
	// Result is a result.Flow, kept as text so that its numbers stay exact.
	Result json.RawMessage `json:"result,omitempty"`
	// Abandoned is a job that was cut off because its worker was told to stop.
	Abandoned bool         `json:"abandoned,omitempty"`
	Locks     []lockChange `json:"locks,omitempty"`
	Files     []storedFile `json:"files,omitempty"`
	// Whole is this workerResult in the store, before it was cut short.
	Whole *s3.Object `json:"whole,omitempty"`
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
