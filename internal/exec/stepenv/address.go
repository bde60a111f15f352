package stepenv

import (
	"net/url"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
)

// AddressIn is Address for one of the step's fields. A value after a leading slash must not become the host.
func (s *Step) AddressIn(field string) (string, error) {
	given, written := strings.TrimSpace(s.Args.Text(field)), s.Spec.Args.Get(field).Text
	if strings.HasPrefix(given, "//") && strings.HasPrefix(written, "/$") {
		return "", fault.Failed("%q would name another host", given).WithHint("the value starts with a slash; leave out the one before it, or use urlencode")
	}
	return s.Run.Address(given)
}

// Address makes a URL absolute against base_url.
func (r *Run) Address(address string) (string, error) {
	address = strings.TrimSpace(address)
	if origin.Of(address) != "" {
		return address, nil
	}
	reference, err := url.Parse(address)
	if err != nil {
		// Browsers take a bare percent sign.
		reference, err = url.Parse(strings.ReplaceAll(address, "%", "%25"))
	}
	switch {
	case err != nil || address == "":
		return "", fault.Failed("%q is not a URL", address)
	case reference.IsAbs():
		return address, nil
	case r.BaseURL == "":
		return "", fault.Failed("%q is relative, and there is no base_url", address).WithHint("set base_url in the flow or rpa.yaml, or pass --base-url")
	}
	base, err := url.Parse(r.BaseURL)
	if err != nil || !base.IsAbs() {
		return "", fault.Failed("base_url %q is not an absolute URL", r.BaseURL).WithHint("start it with https:// or http://")
	}
	return base.ResolveReference(reference).String(), nil
}
