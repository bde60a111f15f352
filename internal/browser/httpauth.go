package browser

import (
	"cmp"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// challenge is one way to log in that a WWW-Authenticate header offers. The scheme and the names are in lower case.
type challenge struct {
	scheme string
	params map[string]string
}

var (
	// challengePart is a scheme, or a parameter with its quoted or bare value.
	challengePart = regexp.MustCompile(`([\w*-]+)(\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?`)
	nonASCII      = regexp.MustCompile(`[^\x00-\x7f]+`)
	quotedPair    = regexp.MustCompile(`\\(.)`)
	quoteEscapes  = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	digestHashes  = map[string]func() hash.Hash{"md5": md5.New, "sha-256": sha256.New, "sha-512-256": sha512.New512_256}
)

func parseChallenges(header string) (challenges []challenge) {
	for _, part := range challengePart.FindAllStringSubmatch(header, -1) {
		if name := strings.ToLower(part[1]); part[2] == "" {
			challenges = append(challenges, challenge{name, map[string]string{}})
		} else if len(challenges) > 0 {
			challenges[len(challenges)-1].params[name] = quotedPair.ReplaceAllString(part[3], "$1") + part[4]
		}
	}
	return challenges
}

// authorization answers a WWW-Authenticate header, by Digest where it can. It is empty where no scheme is known.
func (l Login) authorization(header string, request Request) (answer string) {
	for _, offered := range parseChallenges(header) {
		switch offered.scheme {
		case "basic":
			answer = "Basic " + base64.StdEncoding.EncodeToString([]byte(l.Username+":"+l.Password))
		case "digest":
			if digest := l.digest(offered.params, request, rand.Text()); digest != "" {
				return digest
			}
		}
	}
	return answer
}

// digest follows RFC 7616. It is empty for an algorithm that is not known.
func (l Login) digest(params map[string]string, request Request, clientNonce string) string {
	algorithm, perSession := strings.CutSuffix(strings.ToLower(cmp.Or(params["algorithm"], "md5")), "-sess")
	address, err := url.Parse(request.URL)
	if digestHashes[algorithm] == nil || err != nil {
		return ""
	}
	sum := func(parts ...string) string {
		h := digestHashes[algorithm]()
		h.Write([]byte(strings.Join(parts, ":")))
		return hex.EncodeToString(h.Sum(nil))
	}
	quote := func(text string) string { return `"` + quoteEscapes.Replace(text) + `"` }
	const count = "00000001"
	// The driver escapes in a query what Go leaves as it is.
	uri := strings.NewReplacer(" ", "%20", `"`, "%22", "'", "%27", "<", "%3C", ">", "%3E").Replace(address.RawQuery)
	address.RawQuery = nonASCII.ReplaceAllStringFunc(uri, url.QueryEscape)
	uri, nonce := address.RequestURI(), params["nonce"]
	login, action := sum(l.Username, params["realm"], l.Password), sum(request.Method, uri)
	if perSession {
		login = sum(login, nonce, clientNonce)
	}
	fields := []string{"username=" + quote(l.Username), "realm=" + quote(params["realm"]), "nonce=" + quote(nonce), "uri=" + quote(uri)}
	response := sum(login, nonce, action)
	if params["qop"] != "" {
		protection := "auth"
		if !slices.Contains(strings.Split(strings.ReplaceAll(params["qop"], " ", ""), ","), protection) {
			protection, action = "auth-int", sum(request.Method, uri, sum(string(request.Body)))
		}
		response = sum(login, nonce, count, clientNonce, protection, action)
		fields = append(fields, "qop="+protection, "nc="+count, "cnonce="+quote(clientNonce))
	}
	if params["algorithm"] != "" {
		fields = append(fields, "algorithm="+params["algorithm"])
	}
	if opaque, given := params["opaque"]; given {
		fields = append(fields, "opaque="+quote(opaque))
	}
	return "Digest " + strings.Join(append(fields, "response="+quote(response)), ", ")
}
