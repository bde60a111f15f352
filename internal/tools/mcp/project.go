package mcp

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/base/limits"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/batch/discover"
	"github.com/rpa/rpa/internal/batch/job"
	"github.com/rpa/rpa/internal/exec/engine"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/spec"
)

// project is the folder that the agent works in, with the limits that were fixed at the start.
type project struct {
	dir, environment string
	limits           *limits.Limits
	verbs            []spec.VerbDef
	confined         *spec.Loader
	redactor         secret.Redactor
	searched         bool
}

var secretName = lazy.Regexp(`^[A-Za-z_]\w*$`)

// CheckLimits refuses a value that --allow-origin or --allow-secret does not take.
func CheckLimits(origins, secrets []string) error {
	for _, text := range origins {
		if _, err := limits.ParseOrigin(text); err != nil {
			return err
		}
	}
	// It is not quoted, as it may be NAME=value.
	if slices.ContainsFunc(secrets, func(name string) bool { return !secretName().MatchString(name) }) {
		return fault.BadUsage("--allow-secret takes only a name").WithHint("name an environment variable, or a secret that rpa.yaml declares")
	}
	return nil
}

func openProject(options Options, verbs []spec.VerbDef) (*project, error) {
	if info, err := os.Stat(options.Dir); err != nil || !info.IsDir() {
		return nil, fault.BadUsage("there is no folder %s", options.Dir)
	}
	loader, err := spec.NewLoader(verbs)
	if err = cmp.Or(err, CheckLimits(options.Origins, options.Secrets)); err != nil {
		return nil, err
	}
	p := &project{dir: safefile.Real(options.Dir), environment: options.Environment, verbs: verbs}
	p.limits = &limits.Limits{Dir: p.dir, Script: options.Script}
	p.confined = loader.Confined(p.limits.CheckRead)
	if settings := safefile.FindProject(p.dir); settings != "" {
		if folder := filepath.Dir(settings); folder != p.dir {
			return nil, fault.BadUsage("the settings in %s lie outside %s", settings, options.Dir).WithHint("start it on their folder: rpa mcp %s", folder)
		}
		if mistakes := p.loader().Check(settings); len(mistakes) > 0 {
			return nil, mistakes
		}
	}
	for _, text := range options.Origins {
		allowed, _ := limits.ParseOrigin(text)
		p.limits.Origins = append(p.limits.Origins, allowed)
	}
	if base := p.baseOrigin(p.dir); base != "" && options.Origins == nil {
		p.limits.Origins = []string{base}
	}
	for _, file := range options.EnvFiles {
		p.limits.Private = append(p.limits.Private, safefile.Real(file))
	}
	p.allowSecrets(options)
	return p, nil
}

func (p *project) allowSecrets(options Options) {
	declared := sharedSecrets(p.loader(), p.dir)
	for _, name := range options.Secrets {
		own := secretNamed(name, declared)
		allowed := limits.Secret{Name: own.Name, Env: own.Env, File: own.File, Origins: origin.OfEach(own.Origins)}
		if own.File != "" {
			allowed.Value = engine.SecretIn(own.File)
		} else {
			allowed.Value = options.Getenv(own.Env)
		}
		p.redactor.Add(allowed.Value)
		p.limits.Secrets = append(p.limits.Secrets, allowed)
	}
	p.keepPrivate(declared)
}

// secretNamed is what --allow-secret means: a secret of rpa.yaml, by its name or its variable's, or else that variable.
func secretNamed(name string, declared []spec.Secret) spec.Secret {
	if i := slices.IndexFunc(declared, func(own spec.Secret) bool { return own.Name == name || own.Env == name }); i >= 0 {
		return declared[i]
	}
	return spec.Secret{Name: name, Env: name}
}

// Variables gives the environment variables that a server on this folder reads for these values of --allow-secret.
func Variables(dir string, secrets []string, verbs []spec.VerbDef) (variables []string) {
	var declared []spec.Secret
	if loader, err := spec.NewLoader(verbs); err == nil {
		declared = sharedSecrets(loader, dir)
	}
	for _, name := range secrets {
		if env := secretNamed(name, declared).Env; env != "" && !slices.Contains(variables, env) {
			variables = append(variables, env)
		}
	}
	return variables
}

// sharedSecrets are those that a flow in this folder gets from rpa.yaml.
func sharedSecrets(loader *spec.Loader, folder string) (shared []spec.Secret) {
	for _, entry := range cmp.Or(loader.Defaults(folder).Get("secrets"), &spec.Value{}).Entries {
		own := spec.Secret{Name: entry.Key}
		if env := entry.Value.Get("env"); env != nil {
			own.Env = env.Text
		}
		if file := entry.Value.Get("file"); file != nil {
			own.File = file.Pos.Resolve(file.Text)
		}
		for _, item := range cmp.Or(entry.Value.Get("origins"), &spec.Value{}).Items {
			own.Origins = append(own.Origins, item.Text)
		}
		shared = append(shared, own)
	}
	return shared
}

func (p *project) keepPrivate(secrets []spec.Secret) {
	for _, declared := range secrets {
		if declared.File != "" {
			p.limits.Private = append(p.limits.Private, safefile.Real(declared.File))
		}
	}
}

// findSecretFiles makes private the files from which the project's flows read secrets. It waits for the first call,
// since a client may start the server only to list its tools.
func (p *project) findSecretFiles() {
	if p.searched {
		return
	}
	p.searched = true
	flows, _ := discover.FlowsBy(p.loader(), []string{p.dir}, p.verbs)
	for _, flow := range flows {
		for _, file := range filesOf(flow) {
			p.keepPrivate(file.Secrets)
		}
	}
}

// filesOf gives a flow with those that it uses or logs in by.
func filesOf(flow *spec.Flow) (files []*spec.Flow) {
	for _, file := range job.WithUsed(flow) {
		if files = append(files, file); file.Session != nil {
			files = append(files, filesOf(file.Session)...)
		}
	}
	return files
}

// loader has read nothing yet, as files change between calls.
func (p *project) loader() *spec.Loader { return p.confined.InEnvironment(p.environment) }

// baseOrigin is that of the base_url which a flow in this folder inherits, or nothing.
func (p *project) baseOrigin(folder string) string {
	if base := p.loader().Defaults(folder).Get("base_url"); base != nil {
		return origin.Of(base.Text)
	}
	return ""
}

// path gives the place of a file or folder that the agent has named.
func (p *project) path(name string) (string, error) {
	if name = filepath.FromSlash(name); !filepath.IsAbs(name) {
		name = filepath.Join(p.dir, name)
	}
	return filepath.Clean(name), p.limits.CheckRead(name)
}

func (p *project) flowPath(name string) (string, error) {
	path, err := p.path(name)
	if err == nil && !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path))) {
		err = fault.BadUsage("%q is not the path of a flow", name).WithHint("give one such as flows/login.yaml")
	}
	return path, cmp.Or(err, p.limits.CheckWrite(path))
}

// checkFiles covers the files that are read before any step runs, and so before the engine's own checks.
func (p *project) checkFiles(flow *spec.Flow) error {
	for _, file := range filesOf(flow) {
		if file.Data != nil {
			if err := p.limits.CheckRead(file.Data.File); err != nil {
				return err
			}
		}
		if err := p.limits.CheckWrite(file.File + lockfile.Suffix); err != nil {
			return err
		}
		if _, err := lockfile.Read(file); err != nil {
			return err
		}
	}
	return nil
}

// results is a folder under the project's results.
func (p *project) results(name string) (string, error) {
	path := filepath.Join(p.dir, "rpa-results", "mcp", name)
	return path, p.limits.CheckWrite(path)
}

// noVariables is the environment of every step. Without variables there is no model, no notify, and no secret but the limits' own.
func noVariables(string) string { return "" }

func (p *project) describeLimits() string {
	var secrets []string
	for _, allowed := range p.limits.Secrets {
		name := "${{ secrets." + allowed.Name + " }}"
		if allowed.Value == "" {
			name += " (it has no value: " + limits.Ask + "one)"
		}
		secrets = append(secrets, name)
	}
	return fmt.Sprintf("Allowed origins: %s. Secrets: %s. Scripts: %s.",
		cmp.Or(strings.Join(p.limits.Origins, ", "), "none; "+limits.Ask+"--allow-origin"), cmp.Or(strings.Join(secrets, ", "), "none"),
		map[bool]string{true: "allowed", false: "not allowed"}[p.limits.Script])
}
