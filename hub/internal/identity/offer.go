package identity

import (
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"unicode"
)

const (
	protocolHeader = "Sec-WebSocket-Protocol"
	keyProtocol    = "throwdown.key."
	bearerProtocol = "throwdown.bearer."
	maxToken       = 4 << 10
)

// Offer is the credentials among a handshake's subprotocols, the one header that a page can set.
type Offer struct {
	// Made is whether there were any. Such a client understands why it is refused only from a close code.
	Made bool
	// KeepsKey is whether the client keeps a key, and Key is the one that it has so far.
	KeepsKey bool
	Key      string
}

// ErrBadToken is a token that cannot stand in a header.
var ErrBadToken = errors.New("a token must be at most 4 KiB of text, in base64url with no padding")

// TakeOffer returns a copy of a handshake without the credentials in its subprotocols, where
// nothing that hides secrets would look for them, and with its token as an Authorization header.
func TakeOffer(r *http.Request) (_ *http.Request, offer Offer, err error) {
	r = r.Clone(r.Context())
	var others []string
	for protocol := range strings.SplitSeq(strings.Join(r.Header.Values(protocolHeader), ","), ",") {
		protocol = strings.TrimSpace(protocol)
		if key, is := strings.CutPrefix(protocol, keyProtocol); is {
			offer = Offer{Made: true, KeepsKey: true, Key: key}
		} else if encoded, is := strings.CutPrefix(protocol, bearerProtocol); is {
			offer.Made = true
			err = errors.Join(err, authorize(r, encoded))
		} else {
			others = append(others, protocol)
		}
	}
	if offer.Made {
		r.Header.Set(protocolHeader, strings.Join(others, ", "))
	}
	return r, offer, err
}

func authorize(r *http.Request, encoded string) error {
	token, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || len(token) == 0 || len(token) > maxToken || strings.ContainsFunc(string(token), unicode.IsControl) {
		return ErrBadToken
	}
	r.Header.Set("Authorization", "Bearer "+string(token))
	return nil
}
