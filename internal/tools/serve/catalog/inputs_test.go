package catalog

import (
	"strings"
	"testing"
)

func TestSecretNames(t *testing.T) {
	for secret, names := range map[bool]string{
		true:  "password PASSWORD new_password newPassword password2 pass pin card_pin cardPin api_key apiKey access_token client_secret otp",
		false: "password_hint passenger first_pass shipping spin key customer_key tokens_used secretary id",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsSecretName(name) != secret {
				t.Errorf("%s counts as secret: %v", name, !secret)
			}
		}
	}
}
