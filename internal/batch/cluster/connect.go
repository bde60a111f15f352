package cluster

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/rpa/rpa/internal/base/fault"
)

// callTimeout bounds each request that does not wait for a job.
const callTimeout = 10 * time.Second

// Server says where clients and workers meet.
type Server struct {
	// Address is HOST:PORT.
	Address string
	Queue   string
	// Getenv reads the TEMPORAL_ variables that set the namespace, TLS and the API key, and the AWS_ variables of a store.
	Getenv func(string) string
	// Environ is searched for those that set headers, whose names are not known in advance.
	Environ []string
}

func (s Server) queue() string { return cmp.Or(s.Queue, DefaultQueue) }

// dial also reports whether any worker has polled the queue recently.
func (s Server) dial(ctx context.Context, identity string) (_ client.Client, hasWorker bool, _ error) {
	if _, port, err := net.SplitHostPort(s.Address); err != nil || port == "" || strings.Contains(s.Address, "/") {
		return nil, false, fault.BadUsage("--temporal %q is not an address", s.Address).WithHint("write HOST:PORT, such as localhost:7233")
	}
	options, err := envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{EnvLookup: environment{s}})
	if err != nil {
		return nil, false, fault.BadUsage("the settings for Temporal cannot be used: %w", err).WithHint("check the TEMPORAL_ variables and temporal.toml")
	}
	options.HostPort, options.Identity = s.Address, identity
	options.Logger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	connection, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, false, s.unreachable(err)
	}
	queue, err := connection.DescribeTaskQueue(ctx, s.queue(), enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		connection.Close()
		return nil, false, s.unreachable(err)
	}
	return connection, slices.ContainsFunc(queue.GetPollers(), isPolling), nil
}

// isPolling allows for one long poll. The server lists a worker for minutes after it has gone.
func isPolling(poller *taskqueue.PollerInfo) bool {
	return time.Since(poller.GetLastAccessTime().AsTime()) < 75*time.Second
}

func (s Server) unreachable(err error) *fault.Error {
	if missing, ok := errors.AsType[*serviceerror.NamespaceNotFound](err); ok {
		return fault.Broken("Temporal at %s has no namespace %q", s.Address, missing.Namespace).WithHint("set TEMPORAL_NAMESPACE to one that it has")
	}
	return fault.Broken("cannot use Temporal at %s", s.Address).With("reason", err.Error()).
		WithHint("check the address, and TEMPORAL_API_KEY and the TEMPORAL_TLS variables if the server needs them; `temporal server start-dev` starts one on this machine")
}

// environment is an envconfig.EnvLookup.
type environment struct{ server Server }

func (e environment) Environ() []string { return e.server.Environ }

func (e environment) LookupEnv(name string) (string, bool) {
	value := e.server.Getenv(name)
	return value, value != ""
}

// transient reports whether the same request may work a moment later.
func transient(err error) bool {
	return is[*serviceerror.Unavailable](err) || is[*serviceerror.DeadlineExceeded](err) || is[*serviceerror.ResourceExhausted](err) ||
		is[*serviceerror.Canceled](err) || is[*serviceerror.Internal](err) || errors.Is(err, context.DeadlineExceeded) ||
		is[*client.WorkflowUpdateServiceTimeoutOrCanceledError](err) || is[*serviceerror.WorkflowNotReady](err)
}

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}

// retry repeats a request through an outage of the server, until ctx ends.
func retry(ctx context.Context, onOutage func(), request func() error) error {
	for {
		err := request()
		if !transient(err) || ctx.Err() != nil {
			return err
		}
		onOutage()
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return err
		}
	}
}
