package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/internal/tools/demo"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/vision"
)

func newDemo(c *console) *cobra.Command {
	show := &demoCommand{console: c}
	var serve bool
	var port uint16
	command := &cobra.Command{
		Use:   "demo",
		Short: "Watch a flow pass, heal and refuse on the built-in site",
		Long: "Watch a flow pass, heal after a redesign, and refuse a wrong button, on a site that is built in.\n" +
			"It needs no key. With GEMINI_API_KEY it goes on to show the model's fallback and a goal.",
		Example: `  rpa demo
  rpa demo --headed
  rpa demo --serve`,
		Args: needs("no arguments", cobra.NoArgs),
		RunE: func(command *cobra.Command, _ []string) error {
			if !serve && !command.Flags().Changed("port") {
				port = 0
			}
			stop, err := show.openSite(command.Context(), port)
			if err != nil {
				return err
			}
			defer stop()
			if serve {
				show.serve(command.Context())
				return nil
			}
			return show.playAll(command.Context())
		},
	}
	flags := command.Flags()
	flags.BoolVar(&serve, "serve", false, "only serve the site, until interrupted")
	flags.Uint16Var(&port, "port", demo.Port, "the `port` that --serve listens on; 0 takes a free one")
	flags.StringVar(&show.out, "out", filepath.Join("rpa-results", "demo"), "the `folder` for the demo's flows and results")
	show.browser.add(flags)
	return command
}

type demoCommand struct {
	*console
	browser  browserFlags
	out, url string
	site     *demo.Site
}

func (d *demoCommand) openSite(ctx context.Context, port uint16) (stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fault.Broken("the demo site cannot listen on port %d of 127.0.0.1", port).
			WithHint("stop the program that has that port, or choose another with --port")
	}
	d.site, d.url = demo.New(), "http://"+listener.Addr().String()
	server := &http.Server{Handler: d.site, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }, nil
}

func (d *demoCommand) serve(ctx context.Context) {
	fmt.Fprintf(d.stdout, "The demo site is at %[1]s\nChange its look at %[1]s/demo\nCtrl-C stops it.\n", d.url)
	<-ctx.Done()
}

// playAll runs the acts until one does not go as expected, and writes one report of those that were played.
func (d *demoCommand) playAll(ctx context.Context) error {
	if err := demo.WriteStory(d.out); err != nil {
		return err
	}
	r, err := d.browser.newRunner(d.console, d.getenv, d.note)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := r.Ready(ctx); err != nil {
		return err
	}
	var played []string
	var ending error
	for i, act := range demo.Story() {
		if act.NeedsModel && !vision.NewClient(d.getenv, 0).Configured() {
			fmt.Fprint(d.stdout, "With GEMINI_API_KEY set, the demo goes on to show the model's fallback and a goal.\n\n")
			break
		}
		act.Title = fmt.Sprintf("%d. %s", i+1, act.Title)
		dir := filepath.Join(d.out, fmt.Sprintf("act-%d", i+1))
		run, err := d.play(ctx, r, act, dir)
		if err != nil {
			return err
		}
		played = append(played, dir)
		if ending = d.check(act, run, dir); ending != nil {
			break
		}
	}
	whole, err := report.Merge(d.out, played)
	if err == nil {
		err = report.Write(d.out, whole)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(d.stdout, "Replay it all:    %s\nReview the heals: rpa heal %s\n", filepath.Join(d.out, report.HTMLFile), filepath.Join(d.out, demo.Story()[0].Flow))
	return ending
}

func (d *demoCommand) play(ctx context.Context, r *runner.Runner, act demo.Act, dir string) (*result.Run, error) {
	fmt.Fprintf(d.stdout, "%s\n%s\n", report.StyleFor(d.stdout, d.getenv).Bold(act.Title), act.Intro)
	d.site.Reset()
	d.site.SetLook(act.Look)
	terminal := report.NewTerminal(d.stdout, dir, d.getenv)
	defer terminal.Close()
	request := runner.Request{
		Paths: []string{filepath.Join(d.out, act.Flow)}, Out: dir, Reports: true, BaseURL: d.url, Fallback: "local", Frozen: act.Frozen,
		Model: d.getenv("RPA_MODEL"), Confirm: d.newPrompter(terminal).confirmer(),
		OnEvent: func(event result.Event) {
			if event.Type != result.FlowStarted { // The act's title replaces the flow's.
				terminal.Event(event)
			}
		},
	}
	if act.NeedsModel {
		request.Fallback = "auto"
	}
	run, err := r.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	// The merged report tells the acts apart by these names.
	for i := range run.Flows {
		run.Flows[i].Name = act.Title
	}
	return run, report.Write(dir, run)
}

func (d *demoCommand) check(act demo.Act, run *result.Run, dir string) error {
	if run.Status == result.Interrupted {
		return exitInterrupted
	}
	flow, style := run.Flows[0], report.StyleFor(d.stdout, d.getenv)
	if style.Dir = dir; flow.Error != nil {
		fmt.Fprintf(d.stdout, "\n%s\n", report.FailureText(*flow.Error, style))
	}
	switch {
	case run.Status == result.Errored:
		return exitEnvironment
	case !act.AsExpected(flow, d.site.State()):
		return fault.Failed("this act of the demo did not go as told: %s", act.Title)
	}
	fmt.Fprintf(d.stdout, "It %s in %.1fs. %s\n\n", flow.Status, float64(flow.DurationMS)/1000, act.Conclusion)
	return nil
}
