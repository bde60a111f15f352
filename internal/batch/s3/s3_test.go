package s3

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// The request and its signature are the GET example in Amazon's description of Signature Version 4.
func TestTheSignatureIsAmazons(t *testing.T) {
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "https://examplebucket.s3.amazonaws.com/test.txt", nil)
	request.Header.Set("Range", "bytes=0-9")
	signer{keyID: "AKIAIOSFODNN7EXAMPLE", secret: "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", region: "us-east-1"}.
		sign(request, hashOf(""), time.Date(2013, 5, 24, 0, 0, 0, 0, time.UTC))
	if got := request.Header.Get("Authorization"); !strings.HasSuffix(got, "Signature=f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41") {
		t.Errorf("got %s", got)
	}
}

func env(pairs ...string) func(string) string {
	values := map[string]string{"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret"}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return func(name string) string { return values[name] }
}

// New sends no request.
func TestAddresses(t *testing.T) {
	for _, c := range []struct {
		address string
		env     []string
		want    string
	}{
		{"s3://files/a/b/", []string{"AWS_REGION", "eu-west-1"}, "https://files.s3.eu-west-1.amazonaws.com/a/b"},
		{"s3://my.files", nil, "https://s3.us-east-1.amazonaws.com/my.files"},
		{"s3://files/../a", []string{"AWS_ENDPOINT_URL", "http://127.0.0.1:9/"}, "http://127.0.0.1:9/files/a"},
		{"files/a", nil, "not the address of a bucket"},
		{"s3://key:secret@files", nil, "not the address of a bucket"},
		{"s3://files", []string{"AWS_SECRET_ACCESS_KEY", ""}, "needs credentials"},
		{"s3://files", []string{"AWS_REGION", "a/b"}, "AWS_REGION cannot be"},
		{"s3://files", []string{"AWS_ENDPOINT_URL", "localhost:9"}, "not an absolute URL"},
	} {
		store, err := New(c.address, env(c.env...))
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && store.base.String() != c.want {
			t.Errorf("%s: got %+v and %v, want %s", c.address, store, err, c.want)
		}
	}
}

func TestABusyStoreIsAskedAgainAndWrongContentIsRefused(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = w.Write([]byte("other"))
	}))
	defer server.Close()
	store, err := New("s3://files", env("AWS_ENDPOINT_URL", server.URL))
	if err != nil {
		t.Fatal(err)
	}
	object, err := store.Put(t.Context(), "run", strings.NewReader("right"))
	if err != nil || requests.Load() != 2 {
		t.Fatalf("got %v after %d requests", err, requests.Load())
	}
	if _, err := store.Bytes(t.Context(), object); err == nil || !strings.Contains(err.Error(), "not what was stored") {
		t.Errorf("got %v", err)
	}
}
