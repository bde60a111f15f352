package notify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	maxTries   = 4
	firstDelay = 500 * time.Millisecond
	tryTimeout = 10 * time.Second
	// maxTime bounds all tries of one message together.
	maxTime = 30 * time.Second
	// defaultSecretEnv holds the key of webhooks that name none.
	defaultSecretEnv = "RPA_WEBHOOK_SECRET"
)

// endpoint is where messages go. Its address is as secret as its key.
type endpoint struct {
	service, address string
	// secret is the signing key as it was given, and key its bytes. Both are empty for messages with no signature.
	secret, key string
}

func readEndpoint(entry spec.Receiver, getenv func(string) string) (endpoint, error) {
	e := endpoint{service: entry.Service, address: strings.TrimSpace(getenv(entry.Env))}
	switch {
	case e.address == "":
		return e, fmt.Errorf("%s is not set", entry.Env)
	case origin.Of(e.address) == "":
		return e, fmt.Errorf("%s does not hold an address that starts with https:// or http://", entry.Env)
	case e.service != "webhook":
		return e, nil
	}
	variable := cmp.Or(entry.SecretEnv, defaultSecretEnv)
	if e.secret = strings.TrimSpace(getenv(variable)); e.secret == "" && entry.SecretEnv != "" {
		return e, fmt.Errorf("%s is not set", variable)
	}
	e.key = e.secret
	if encoded, standard := strings.CutPrefix(e.secret, "whsec_"); standard {
		key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if e.key = string(key); err != nil || e.key == "" {
			return e, fmt.Errorf("the key in %s is not base64 after whsec_", variable)
		}
	}
	return e, nil
}

// post tries again after a failure that may pass. All tries carry one id, by which a receiver can drop repeats.
func (e endpoint) post(ctx context.Context, body []byte) error {
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	deadline, _ := ctx.Deadline()
	id := "msg_" + rand.Text()
	for try := 1; ; try++ {
		status, retryAfter, err := e.postOnce(ctx, id, body)
		if status/100 == 2 {
			return nil
		}
		mayPass := err != nil || status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
		err = cmp.Or(err, fmt.Errorf("it answered with status %d", status))
		delay := max(firstDelay<<(try-1), retryAfter)
		if !mayPass || try == maxTries || delay > time.Until(deadline) {
			return err
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return err
		}
	}
}

func (e endpoint) postOnce(ctx context.Context, id string, body []byte) (status int, retryAfter time.Duration, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address, bytes.NewReader(body))
	if err != nil {
		return 0, 0, withoutAddress(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if e.service == "webhook" {
		timestamp := strconv.FormatInt(time.Now().Unix(), 10)
		request.Header.Set("Webhook-Id", id)
		request.Header.Set("Webhook-Timestamp", timestamp)
		if e.key != "" {
			request.Header.Set("Webhook-Signature", sign(e.key, id, timestamp, body))
		}
	}
	client := http.Client{Timeout: tryTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, 0, withoutAddress(err)
	}
	_ = response.Body.Close()
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
	return response.StatusCode, time.Duration(seconds) * time.Second, nil
}

func withoutAddress(err error) error {
	if withURL, is := errors.AsType[*url.Error](err); is {
		return withURL.Err
	}
	return err
}

// sign follows the Standard Webhooks specification.
func sign(key, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
