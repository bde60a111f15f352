package secret_test

import (
	"testing"

	"github.com/rpa/rpa/internal/base/secret"
)

func TestWhereASecretMayBeTyped(t *testing.T) {
	bindings := secret.Origins{
		{Name: "card", Value: "4242", Origins: []string{"pay"}}, {Name: "same", Value: "4242", Origins: []string{"bank"}},
		{Name: "password", Value: "hunter2"}, {Name: "long", Value: "x4242x"},
	}
	home := []string{"home"}
	for _, test := range []struct {
		text, origin string
		fallback     []string
		refused      bool
	}{
		{"card 4242", "pay", nil, false}, {"4242", "bank", home, false}, {"4242", "home", home, true}, {"4242", "", nil, true},
		{"hunter2", "pay", nil, false}, {"hunter2", "pay", home, true}, {"hunter2", "home", home, false},
		{"derived", "pay", home, true}, {"derived", "home", home, false}, {"x4242x", "pay", home, true},
	} {
		if _, allowed := bindings.Refuses(test.text, test.origin, test.fallback); allowed != nil != test.refused {
			t.Errorf("%+v is restricted to %q", test, allowed)
		}
	}
}
