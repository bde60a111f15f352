package engine

import (
	"cmp"
	"context"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

// readCertificate reads the files of browser.client_certificate.
func readCertificate(ctx context.Context, flow *stepenv.Flow, written *spec.Value, args stepenv.Args) (*browser.ClientCertificate, error) {
	certificate := &browser.ClientCertificate{Origin: origin.Of(cmp.Or(args.Text("origin"), flow.Run.BaseURL)), Passphrase: args.Text("passphrase")}
	if !strings.HasPrefix(certificate.Origin, "https:") {
		return nil, stepenv.At(written.Pos, fault.Failed("a client certificate needs an https origin").WithHint("give it an origin, or an https base_url"))
	}
	for key, content := range map[string]*[]byte{"cert": &certificate.Cert, "key": &certificate.Key, "pfx": &certificate.PFX} {
		if path := written.Get(key); path != nil {
			var err error
			if _, *content, err = flow.ReadFile(ctx, path); err != nil {
				return nil, err
			}
		}
	}
	return certificate, nil
}
