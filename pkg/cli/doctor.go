package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/vision"
)

func newDoctor(c *console) *cobra.Command {
	var choice browserFlags
	var envFiles []string
	var model string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the driver, the browser, its fonts, the key and the model",
		Long: "Check the driver, the browser, its fonts, the key and the model, and give the cure for each that fails.\n" +
			"It installs nothing. With a key it makes three small model calls: for the connection, a verdict and pointing.\n" +
			"It exits with 3 where a check fails.",
		Example: `  rpa doctor
  rpa doctor --env-file .env --model ` + vision.DefaultModel,
		Args: needs("no arguments", cobra.NoArgs),
		RunE: func(command *cobra.Command, _ []string) error {
			getenv, err := withEnvFiles(c.getenv, envFiles)
			if err != nil {
				return err
			}
			choice.NoDownload = true
			r, err := choice.newRunner(c, getenv, nil)
			if err != nil {
				return err
			}
			defer r.Close()
			d := &doctor{console: c}
			d.checkBrowser(command.Context(), wiring.LocalOf(r).Host)
			d.checkModel(command.Context(), vision.NewClient(getenv, 0), cmp.Or(model, getenv("RPA_MODEL")))
			return d.verdict
		},
	}
	flags := command.Flags()
	choice.add(flags)
	flags.StringArrayVar(&envFiles, "env-file", nil, "read variables from this `file`; the environment's own win")
	flags.StringVar(&model, "model", "", "the model to try (or RPA_MODEL; by default that of rpa.yaml)")
	return command
}

type doctor struct {
	*console
	verdict exitCode
}

func (d *doctor) say(mark, topic, text string) {
	text = strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+strings.Repeat(" ", len("FAIL  browser")))
	fmt.Fprintf(d.stdout, "%-5s %-8s %s\n", mark, topic, text)
}

// check prints one finding, and reports whether it is good.
func (d *doctor) check(topic, found string, err error) bool {
	if err == nil {
		d.say("ok", topic, found)
		return true
	}
	d.verdict = exitEnvironment
	d.say("FAIL", topic, report.FailureText(*fault.From(err).Failure(), report.Style{}))
	return false
}

func (d *doctor) skip(reason string, topics ...string) {
	for _, topic := range topics {
		d.say("-", topic, "not checked without "+reason)
	}
}

func (d *doctor) checkBrowser(ctx context.Context, host *browser.Host) {
	if found, err := browser.DescribeDriver(); !d.check("driver", found, err) {
		d.skip("the driver", "browser", "fonts")
	} else if found, err := host.Describe(ctx); !d.check("browser", found, err) {
		d.skip("a browser", "fonts")
	} else {
		d.checkFonts(ctx, host)
	}
}

// writingSystems have a sample character each, and the Debian package that draws it. Only the first is required.
var writingSystems = []struct{ name, sample, debianPackage string }{
	{"Latin", "g", "fonts-liberation"},
	{"Cyrillic", "ж", "fonts-liberation"},
	{"Arabic", "ش", "fonts-noto-core"},
	{"Devanagari", "क", "fonts-noto-core"},
	{"Chinese and Japanese", "語", "fonts-noto-cjk"},
	{"emoji", "🧾", "fonts-noto-color-emoji"},
}

func (d *doctor) checkFonts(ctx context.Context, host *browser.Host) {
	missing, err := undrawableSamples(ctx, host)
	if err != nil || len(missing) == 0 {
		d.check("fonts", "the common writing systems and emoji can be drawn", err)
		return
	}
	var names, packages []string
	for _, system := range writingSystems {
		if slices.Contains(missing, system.sample) {
			names, packages = append(names, system.name), append(packages, system.debianPackage)
		}
	}
	lack := fault.Broken("no font for %s: screenshots cannot show such text, and the model cannot read it", strings.Join(names, ", ")).
		WithHint("on Debian or Ubuntu, `sudo apt-get install %s`", strings.Join(slices.Compact(packages), " "))
	if missing[0] == writingSystems[0].sample {
		d.check("fonts", "", lack)
	} else {
		d.say("note", "fonts", report.FailureText(*lack.Failure(), report.Style{}))
	}
}

func undrawableSamples(ctx context.Context, host *browser.Host) ([]string, error) {
	session, err := host.NewSession(ctx, browser.Settings{})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	var samples []string
	for _, system := range writingSystems {
		samples = append(samples, system.sample)
	}
	return session.Screen.MissingGlyphs(ctx, samples)
}
