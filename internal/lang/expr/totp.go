package expr

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/rpa/rpa/internal/base/fault"
)

// minCodeLife is how long a code must still be valid, so that there is time to enter and submit it.
const minCodeLife = 5 * time.Second

// account is an authenticator's key and settings.
type account struct {
	seed    string
	options totp.ValidateOpts
}

var algorithms = map[string]otp.Algorithm{"SHA1": otp.AlgorithmSHA1, "SHA256": otp.AlgorithmSHA256, "SHA512": otp.AlgorithmSHA512}

// parseAccount reads a base32 key or an otpauth:// address. Its errors never quote the text, which is a secret.
func parseAccount(text string) (account, error) {
	settings := url.Values{"secret": {text}}
	if text = strings.TrimSpace(text); strings.Contains(text, "://") {
		// The label before the ? is free text, which url.Parse may refuse.
		start, query, _ := strings.Cut(text, "?")
		settings, _ = url.ParseQuery(strings.ToLower(strings.ReplaceAll(query, "&amp;", "&")))
		if !strings.HasPrefix(strings.ToLower(start), "otpauth://totp") || settings.Has("encoder") {
			return account{}, fault.Failed("totp takes only addresses of standard time-based codes").WithHint("the address must start with otpauth://totp/")
		}
	}
	algorithm, known := algorithms[strings.ReplaceAll(strings.ToUpper(cmp.Or(settings.Get("algorithm"), "SHA1")), "-", "")]
	digits, _ := strconv.Atoi(cmp.Or(settings.Get("digits"), "6"))
	period, _ := strconv.Atoi(cmp.Or(settings.Get("period"), "30"))
	if !known || digits < 6 || digits > 8 || period < 1 || period > 3600 {
		return account{}, fault.Failed("the otpauth address has a setting that totp does not support").
			WithHint("algorithm is SHA1, SHA256 or SHA512, digits 6 to 8, and period 1 to 3600 seconds")
	}
	seed := strings.Join(strings.Fields(strings.ReplaceAll(settings.Get("secret"), "-", " ")), "")
	a := account{strings.ToUpper(strings.TrimRight(seed, "=")), totp.ValidateOpts{Period: uint(period), Digits: otp.Digits(digits), Algorithm: algorithm}}
	if _, err := totp.GenerateCodeCustom(a.seed, time.Now(), a.options); a.seed == "" || err != nil {
		return account{}, fault.Failed("totp needs the account's secret key in base32, or its otpauth:// address").
			WithHint("take the key that the site shows beside its QR code: letters and the digits 2 to 7")
	}
	return a, nil
}

type accountID [sha256.Size]byte

// issued has the end of the last period whose code was given out for each account. Sites accept a code only once,
// so all flows of this process share it.
var issued = struct {
	sync.Mutex
	until map[accountID]int64
}{until: map[accountID]int64{}}

// claimCode reports whether this flow may have the code of the period that ends at end. It may have its own again.
func (e *Env) claimCode(id accountID, end int64) bool {
	issued.Lock()
	defer issued.Unlock()
	if issued.until[id] == end {
		return e.codes[id] == end
	}
	if e.codes == nil {
		e.codes = map[accountID]int64{}
	}
	issued.until[id], e.codes[id] = end, end
	return true
}

// oneTimeCode waits for the next period where the current code is about to expire or was given to another flow.
func oneTimeCode(r *run, values []any) (any, error) {
	text, _ := values[0].(string)
	a, err := parseAccount(text)
	if err != nil {
		return nil, err
	}
	id, seconds := sha256.Sum256(fmt.Append(nil, a)), int64(a.options.Period)
	period := time.Duration(seconds) * time.Second
	for {
		now := time.Now()
		end := time.Unix((now.Unix()/seconds+1)*seconds, 0)
		if end.Sub(now) >= min(minCodeLife, period/2) && r.env.claimCode(id, end.Unix()) {
			code, err := totp.GenerateCodeCustom(a.seed, now, a.options)
			if r.env.OnSecret != nil {
				r.env.OnSecret(a.seed, time.Time{})
				r.env.OnSecret(code, end.Add(period)) // Sites also accept the code of the period before.
			}
			return code, err
		}
		select {
		case <-r.ctx.Done():
			return nil, context.Cause(r.ctx)
		case <-time.After(end.Sub(now)):
		}
	}
}
