// Package s3 puts files into an S3 bucket and gets them back. It needs only those two requests, so it uses no SDK.
//
// Credentials come from the environment alone: it never asks a cloud's metadata service.
package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
)

const (
	// MaxSize is the most that S3 takes in one request.
	MaxSize int64 = 5 << 30
	tries         = 4
	// A transfer is given up when it falls behind slowestRate, in bytes a second, by more than stallLimit.
	stallLimit  = time.Minute
	slowestRate = 100 << 10
)

// Store is a prefix in a bucket.
type Store struct {
	// Address is s3://BUCKET/PREFIX.
	Address string
	base    url.URL
	signer  signer
}

// Object is a file in a store. Its key ends in the SHA-256 of its content.
type Object struct {
	Key  string `json:"key"`
	Size int64  `json:"size"`
}

var (
	bucketName = lazy.Regexp(`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`)
	regionName = lazy.Regexp(`^[\w-]+$`)
	// A redirect would carry a signature that is for another host.
	client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
)

// New reads an address and the AWS_ variables. It sends no request.
func New(address string, getenv func(string) string) (*Store, error) {
	rest, isS3 := strings.CutPrefix(address, "s3://")
	bucket, prefix, _ := strings.Cut(rest, "/")
	if !isS3 || !bucketName().MatchString(bucket) {
		return nil, fault.BadUsage("--store is not the address of a bucket").WithHint("write s3://BUCKET/PREFIX, with the bucket's name in lower case")
	}
	prefix = path.Clean("/" + prefix)
	s := &Store{Address: strings.TrimSuffix("s3://"+bucket+prefix, "/"), signer: signer{
		keyID: getenv("AWS_ACCESS_KEY_ID"), secret: getenv("AWS_SECRET_ACCESS_KEY"), token: getenv("AWS_SESSION_TOKEN"),
		region: cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"), "us-east-1"),
	}}
	switch endpoint := cmp.Or(getenv("AWS_ENDPOINT_URL_S3"), getenv("AWS_ENDPOINT_URL")); {
	case s.signer.keyID == "" || s.signer.secret == "":
		return nil, fault.BadUsage("the store %s needs credentials", s.Address).WithHint("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, on the client and on each worker")
	case !regionName().MatchString(s.signer.region):
		return nil, fault.BadUsage("AWS_REGION cannot be %q", s.signer.region).WithHint("give a name such as eu-central-1")
	case endpoint != "":
		base, err := url.Parse(endpoint)
		if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
			return nil, fault.BadUsage("AWS_ENDPOINT_URL is not an absolute URL").WithHint("start it with https:// or http://")
		}
		s.base = url.URL{Scheme: base.Scheme, Host: base.Host, Path: path.Join("/", base.Path, bucket, prefix)}
	case strings.Contains(bucket, "."):
		// Amazon's certificate does not cover a host name with more dots.
		s.base = url.URL{Scheme: "https", Host: "s3." + s.signer.region + ".amazonaws.com", Path: path.Join("/", bucket, prefix)}
	default:
		s.base = url.URL{Scheme: "https", Host: bucket + ".s3." + s.signer.region + ".amazonaws.com", Path: prefix}
	}
	return s, nil
}

// Put stores content in a folder of the store, under a name that is its hash.
func (s *Store) Put(ctx context.Context, folder string, content io.ReaderAt) (Object, error) {
	hash := sha256.New()
	size, err := io.Copy(hash, io.NewSectionReader(content, 0, MaxSize+1))
	if err != nil {
		return Object{}, err
	}
	if size > MaxSize {
		return Object{}, fault.BadUsage("the file is larger than the %d GB that the store takes", MaxSize>>30)
	}
	sum := hex.EncodeToString(hash.Sum(nil))
	object := Object{Key: folder + "/" + sum, Size: size}
	return object, s.send(ctx, object, func(ctx context.Context, address string) (*http.Request, string, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPut, address, http.NoBody)
		if err == nil && size > 0 {
			request.Body, request.ContentLength = io.NopCloser(io.NewSectionReader(content, 0, size)), size
		}
		return request, sum, err
	}, func(io.Reader) error { return nil })
}

// Get hands an object's content to read, again if a transfer breaks. The reader fails at its end unless the content is what was put.
func (s *Store) Get(ctx context.Context, object Object, read func(io.Reader) error) error {
	if path.Clean("/"+object.Key) != "/"+object.Key {
		return fault.Broken("%q is not a key in the store %s", object.Key, s.Address)
	}
	return s.send(ctx, object, func(ctx context.Context, address string) (*http.Request, string, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
		return request, hashOf(""), err
	}, func(body io.Reader) error {
		hash := sha256.New()
		return read(io.MultiReader(io.TeeReader(io.LimitReader(body, object.Size), hash), atEnd(func() error {
			if hex.EncodeToString(hash.Sum(nil)) != path.Base(object.Key) {
				return errors.New("its content is not what was stored")
			}
			return io.EOF
		})))
	})
}

// atEnd is a reader that only gives an error.
type atEnd func() error

func (check atEnd) Read([]byte) (int, error) { return 0, check() }

// Bytes is Get for content that fits in memory.
func (s *Store) Bytes(ctx context.Context, object Object) (content []byte, err error) {
	err = s.Get(ctx, object, func(body io.Reader) (err error) {
		content, err = io.ReadAll(body)
		return err
	})
	return content, err
}

// Check proves that the store can be written and read.
func (s *Store) Check(ctx context.Context, folder string) error {
	object, err := s.Put(ctx, folder, bytes.NewReader([]byte("rpa\n")))
	if err == nil {
		_, err = s.Bytes(ctx, object)
	}
	return err
}

// newRequest also gives the SHA-256 of the request's body.
type newRequest func(ctx context.Context, address string) (*http.Request, string, error)

// send tries again after a network error or a server's own, since both requests are safe to repeat.
func (s *Store) send(ctx context.Context, object Object, build newRequest, read func(io.Reader) error) error {
	for try := 1; ; try++ {
		final, err := s.try(ctx, object, build, read)
		if err == nil {
			return nil
		}
		if !final && try < tries {
			select {
			case <-time.After(250 * time.Millisecond << try):
				continue
			case <-ctx.Done():
			}
		}
		return fault.Broken("cannot use the store %s: %w", s.Address, err).
			WithHint("check that the bucket exists, and AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_REGION and AWS_ENDPOINT_URL")
	}
}

func (s *Store) try(ctx context.Context, object Object, build newRequest, read func(io.Reader) error) (final bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, stallLimit+time.Duration(object.Size/slowestRate)*time.Second)
	defer cancel()
	address := s.base
	address.Path = path.Join(address.Path, object.Key)
	address.RawPath = escapePath(address.Path)
	request, bodyHash, err := build(ctx, address.String())
	if err != nil {
		return true, err
	}
	s.signer.sign(request, bodyHash, time.Now())
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return false, failed.Err
	} else if err != nil {
		return false, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusOK {
		return false, read(response.Body)
	}
	// Only the code is shown: the rest of the reply may repeat the request's headers.
	var reply struct{ Code string }
	_ = xml.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&reply)
	final = response.StatusCode < http.StatusInternalServerError && response.StatusCode != http.StatusTooManyRequests
	return final, fmt.Errorf("it answered %d %.60s", response.StatusCode, cmp.Or(reply.Code, http.StatusText(response.StatusCode)))
}
