package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/go-envparse"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/batch/wiring"
	"github.com/rpa/rpa/pkg/runner"
)

// needs replaces the error of an argument check with a readable one.
func needs(what string, check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if check(command, args) != nil {
			return fmt.Errorf("%s needs %s", command.Name(), what)
		}
		return nil
	}
}

// duration is a flag that refuses a bare number, as flows do.
type duration time.Duration

func (d *duration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("give a time with its unit, such as 500ms, 10s or 2m")
	}
	*d = duration(parsed)
	return nil
}

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (*duration) Type() string { return "duration" }

// browserFlags choose the browser, for every command that has one.
type browserFlags struct{ runner.Config }

func (f *browserFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.BrowserPath, "browser-path", "", "the Chrome or Chromium to launch (or RPA_BROWSER_PATH)")
	flags.BoolVar(&f.Headed, "headed", false, "show the browser")
	flags.StringVar(&f.Connect, "connect", "", "use the running Chrome or Playwright server at this `URL`")
	flags.BoolVar(&f.Sandbox, "sandbox", false, "turn on Chromium's sandbox")
}

func (f *browserFlags) newRunner(c *console, getenv func(string) string, note func(string)) (*runner.Runner, error) {
	config := f.Config
	config.Verbs, config.Getenv, config.OnNote = c.verbs, getenv, note
	return runner.New(config)
}

// requestFlags are the flags that fill in a runner.Request.
type requestFlags struct {
	runner.Request
	envFiles []string
	flags    *pflag.FlagSet
}

func (f *requestFlags) add(flags *pflag.FlagSet) {
	f.flags = flags
	flags.StringVar(&f.Out, "out", "rpa-results", "the `folder` for results")
	flags.StringArrayVar(&f.envFiles, "env-file", nil, "read variables from this `file`; the environment's own win")
	flags.StringVar(&f.Environment, "env", "", "use the settings of this `name` in rpa.yaml's environments")
	flags.StringVar(&f.Device, "device", "", "emulate this device in every flow, by its `name` in Playwright")
	flags.StringVar(&f.BaseURL, "base-url", "", "replace every flow's base_url (or RPA_BASE_URL)")
	flags.Var((*duration)(&f.Timeout), "timeout", "replace every flow's default for a step (or RPA_TIMEOUT)")
	flags.Var((*duration)(&f.FlowTimeout), "flow-timeout", "fail a flow or row that takes longer")
	flags.StringVar(&f.Model, "model", "", "the model to call: openai/NAME, anthropic/NAME or a Gemini model (or RPA_MODEL)")
	flags.IntVar(&f.MaxModelCalls, "max-model-calls", 0, "the most model calls of the whole run")
	flags.StringVar(&f.Fallback, "fallback", "auto", "how far a broken selector may heal: auto, local or off")
	flags.BoolVar(&f.Frozen, "frozen", false, "use only what the lock files hold: no new heal, model call or lock write")
	flags.BoolVar(&f.StepScreenshots, "step-screenshots", false, "take a picture at every step, for the report's replay")
	flags.BoolVar(&f.UpdateSnapshots, "update-snapshots", false, "let compare write the pictures that are missing or differ")
	flags.BoolVar(&f.Trace, "trace", false, "keep trace.zip, for Playwright's viewer, in each flow's folder")
	flags.BoolVar(&f.Unredacted, "unredacted", false, "let --trace record a flow that has secrets; the trace then shows them")
	flags.BoolVar(&f.HAR, "har", false, "keep network.har, without secrets, cookies or credentials, in each flow's folder")
}

// resolve checks the flags, and fills in from the environment those that were not given.
func (f *requestFlags) resolve(c *console) (options runner.Request, err error) {
	options = f.Request
	if options.Getenv, err = withEnvFiles(c.getenv, f.envFiles); err != nil {
		return options, err
	}
	getenv := options.Getenv
	options.BaseURL, options.Model = cmp.Or(f.BaseURL, getenv("RPA_BASE_URL")), cmp.Or(f.Model, getenv("RPA_MODEL"))
	if text := getenv("RPA_TIMEOUT"); f.Timeout == 0 && text != "" {
		if err := (*duration)(&options.Timeout).Set(text); err != nil {
			return options, fault.BadUsage("RPA_TIMEOUT cannot be %q", text).WithHint("%s", err)
		}
	}
	if f.flags.Changed("max-model-calls") && f.MaxModelCalls == 0 {
		options.MaxModelCalls = -1
	}
	base, err := url.Parse(options.BaseURL)
	switch {
	case options.BaseURL != "" && (err != nil || origin.Of(options.BaseURL) == "" && base.Scheme != "file"):
		return options, fault.BadUsage("the base URL %q is not an absolute URL", options.BaseURL).WithHint("start it with https:// or http://")
	case f.MaxModelCalls < 0:
		return options, fault.BadUsage("--max-model-calls cannot be %d", f.MaxModelCalls).WithHint("give a count, or leave the flag out")
	case f.flags.Changed("env") && f.Environment == "":
		// An unset variable must not send a test run to the default site.
		return options, fault.BadUsage("--env is empty").WithHint("name one of the environments in rpa.yaml")
	case f.Out == "":
		return options, fault.BadUsage("--out is empty").WithHint("name a folder for the results")
	}
	return options, wiring.CheckFallback(f.Fallback)
}

// ambiguousValue is an unquoted value such as pa#ss or pa"ss"word, which the parser would shorten and other tools keep whole.
var ambiguousValue = regexp.MustCompile(`(?m)^[ \t]*[^#=\s][^#=\n]*=(#|[ \t]*[^\s#'"]([^#'"\n]*['"]|([^#'"\n]*[^\s#'"])?#))`)

// maxEnvFile is the longest line that the parser takes.
const maxEnvFile = 63 << 10

const quoteHint = `write NAME='value' where the value holds #, " or \, and NAME="value" where it holds '`

// withEnvFiles gives the environment with the files' variables behind it. A later file beats an earlier one.
func withEnvFiles(getenv func(string) string, paths []string) (func(string) string, error) {
	fromFiles := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, fault.BadUsage("the env file %s could not be read: %w", path, safefile.Cause(err))
		}
		if len(content) > maxEnvFile {
			return nil, fault.BadUsage("the env file %s is larger than %d KB", path, maxEnvFile>>10).WithHint("give a long secret a file of its own, as in {file: key.pem}")
		}
		content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
		content = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)))
		if at := ambiguousValue.FindIndex(content); at != nil {
			return nil, fault.BadUsage("%s:%d: this value has a # or a quote that may or may not be part of it", path, 1+bytes.Count(content[:at[0]], []byte("\n"))).
				WithHint(quoteHint)
		}
		variables, err := envparse.Parse(bytes.NewReader(content))
		if malformed, is := errors.AsType[*envparse.ParseError](err); is {
			// The parser's own message may quote a secret.
			return nil, fault.BadUsage("%s:%d: this line is not NAME=value", path, malformed.Line).WithHint(quoteHint)
		}
		for name, value := range variables {
			fromFiles[name] = value
		}
	}
	return func(name string) string { return cmp.Or(getenv(name), fromFiles[name]) }, nil
}

func parseInputs(pairs []string) (map[string]any, error) {
	given := map[string]any{}
	for _, pair := range pairs {
		name, value, paired := strings.Cut(pair, "=")
		if name = strings.TrimSpace(name); !paired || name == "" {
			return nil, fault.BadUsage("--input %s has no value", pair).WithHint("write it as --input name=value")
		}
		given[name] = value
	}
	return given, nil
}
