package expr_test

import (
	"context"
	"crypto/rand"
	"encoding/base32"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/rpa/rpa/internal/lang/expr"
)

func withSeed(seed string) *expr.Env { return &expr.Env{Secrets: map[string]string{"seed": seed}} }

func codeOf(t *testing.T, env *expr.Env) string {
	t.Helper()
	code, err := env.RenderText(t.Context(), "${{ totp(secrets.seed) }}")
	if err != nil {
		t.Error(err)
	}
	return code
}

// freshSeed is a key that no other test, or earlier run of this one, has had a code for.
func freshSeed() string { return rand.Text() }

// The keys and codes are the test vectors of RFC 6238, for the time 1234567890.
func TestOtpauthAddresses(t *testing.T) {
	for _, c := range []struct {
		keyBytes       int
		settings, want string
		at             int64
	}{
		{20, "digits=8", "89005924", 1234567890},
		{20, "issuer=Example%20Ltd", "005924", 1234567890},
		{32, "algorithm=SHA256&digits=8", "91819424", 1234567890},
		{64, "algorithm=sha512&digits=8&period=30", "93441116", 1234567890},
		{20, "digits=8&period=60", "89005924", 2 * 1234567890},
	} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.Unix(c.at, 0)))
			key := base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:c.keyBytes]))
			env, told := withSeed("otpauth://totp/Example:100% ada?secret="+key+"&"+c.settings), ""
			env.OnSecret = func(value string, _ time.Time) { told += value + " " }
			if code := codeOf(t, env); code != c.want || told != strings.TrimRight(key, "=")+" "+code+" " {
				t.Errorf("%s gives %s, and the secrets %s; want %s", c.settings, code, told, c.want)
			}
		})
	}
	for _, address := range []string{"hotp/a?secret=MFRGG", "totp/a?secret=MFRGG&algorithm=MD5", "totp/a?secret=MFRGG&digits=x", "totp/a?secret=MFRGG&period=0", "totp/MFRGG"} {
		if _, err := withSeed("otpauth://"+address).Eval(t.Context(), "totp(secrets.seed)"); err == nil || strings.Contains(err.Error(), "MFRGG") {
			t.Errorf("%s gives %v", address, err)
		}
	}
}

func TestACodeAboutToExpireIsNotGiven(t *testing.T) {
	for elapsed, want := range map[time.Duration]time.Duration{20 * time.Second: 0, 28 * time.Second: 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(elapsed)
			seed, start := freshSeed(), time.Now()
			code := codeOf(t, withSeed(seed))
			if current, _ := totp.GenerateCode(seed, time.Now()); code != current || time.Since(start) != want {
				t.Errorf("after %s it gave %s in %s, want %s in %s", elapsed, code, time.Since(start), current, want)
			}
		})
	}
}

func TestTwoFlowsNeverGetTheSameCode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seed := freshSeed()
		var codes sync.Map
		var flows sync.WaitGroup
		for _, spelling := range []string{seed, strings.ToLower(seed), "otpauth://totp/a?secret=" + seed} {
			flows.Go(func() {
				env := withSeed(spelling)
				code := codeOf(t, env)
				if _, twice := codes.LoadOrStore(code, true); twice || codeOf(t, env) != code {
					t.Errorf("%s was given to two flows, or changed within one", code)
				}
			})
		}
		flows.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := withSeed(seed).Eval(ctx, "totp(secrets.seed)"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the wait for a code ended with %v", err)
		}
	})
}
