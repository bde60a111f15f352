// Package har takes secrets and credentials out of an HTTP archive.
package har

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

// A credential is also hidden where a page or a reply repeats it, unless it is so short that it would match by chance.
const shortestCredential = 8

var credentialHeaders = []string{"authorization", "proxy-authorization", "cookie", "set-cookie"}

type object = map[string]any

type cleaner struct {
	secrets     *secret.Redactor
	credentials secret.Redactor
	// private are the lower-case names of the headers that keep their place and lose their value.
	private map[string]bool
}

// Clean joins archives into one that lacks their cookies, their authorization headers, the values
// of the private headers, and all that the redactor knows, in base64 bodies too.
func Clean(raw [][]byte, secrets *secret.Redactor, private map[string]string) ([]byte, error) {
	log, err := join(raw)
	if err != nil {
		return nil, err
	}
	c := &cleaner{secrets: secrets, private: map[string]bool{}}
	for name, value := range private {
		c.private[strings.ToLower(name)] = true
		c.learnHeader(value)
	}
	for _, entry := range objects(log["entries"]) {
		for _, side := range []string{"request", "response"} {
			if message, present := entry[side].(object); present {
				c.strip(message)
			}
		}
	}
	c.redact(log)
	var out bytes.Buffer
	err = jsonvalue.WriteJSON(&out, object{"log": log}, "")
	return out.Bytes(), err
}

// join puts the entries of all the archives in the order that they began.
func join(raw [][]byte) (object, error) {
	log, entries := object{}, []any{}
	for _, one := range raw {
		var archive struct{ Log object }
		decoder := json.NewDecoder(bytes.NewReader(one))
		decoder.UseNumber()
		if err := decoder.Decode(&archive); err != nil {
			return nil, err
		}
		for _, entry := range objects(archive.Log["entries"]) {
			entries = append(entries, entry)
		}
		if len(objects(log["pages"])) == 0 {
			maps.Copy(log, archive.Log)
		}
	}
	slices.SortStableFunc(entries, func(a, b any) int {
		return strings.Compare(text(a.(object), "startedDateTime"), text(b.(object), "startedDateTime"))
	})
	log["entries"] = entries
	return log, nil
}

func objects(list any) (found []object) {
	items, _ := list.([]any)
	for _, item := range items {
		if record, is := item.(object); is {
			found = append(found, record)
		}
	}
	return found
}

func text(record object, key string) string {
	value, _ := record[key].(string)
	return value
}

func (c *cleaner) learn(credential string) {
	if len(credential) >= shortestCredential {
		c.credentials.Add(credential)
	}
}

// learnHeader takes the token of a value such as "Bearer token" too.
func (c *cleaner) learnHeader(value string) {
	_, token, _ := strings.Cut(value, " ")
	c.learn(value)
	c.learn(token)
}

func (c *cleaner) strip(message object) {
	for _, cookie := range objects(message["cookies"]) {
		c.learn(text(cookie, "value"))
	}
	kept := []any{}
	for _, header := range objects(message["headers"]) {
		name := strings.ToLower(text(header, "name"))
		if strings.HasSuffix(name, "authorization") {
			c.learnHeader(text(header, "value"))
		}
		if c.private[name] {
			header["value"] = secret.Mask
		}
		if !slices.Contains(credentialHeaders, name) {
			kept = append(kept, header)
		}
	}
	message["cookies"], message["headers"] = []any{}, kept
}

func (c *cleaner) redact(record object) {
	for key, value := range record {
		switch value := value.(type) {
		case object:
			c.redact(value)
		case []any:
			for _, item := range objects(value) {
				c.redact(item)
			}
		case string:
			record[key] = c.field(record, key)
		}
	}
}

func (c *cleaner) field(record object, key string) string {
	value := text(record, key)
	switch {
	case key == "encoding" || key == "startedDateTime":
		// These are the recorder's own, and a short secret must not make the file unreadable.
		return value
	case key == "mimeType":
		return c.secrets.Text(value)
	case key == "text" && text(record, "encoding") == "base64":
		body, _ := base64.StdEncoding.DecodeString(value) // What cannot be decoded cannot be searched, and is left out.
		return base64.StdEncoding.EncodeToString([]byte(c.hide(string(body))))
	}
	return c.hide(value)
}

func (c *cleaner) hide(value string) string { return c.credentials.Text(c.secrets.Text(value)) }
