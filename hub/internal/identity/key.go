package identity

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"
)

const keyVersion = "1"

// KeyOf returns what a client that can keep no cookie shows to be a player. It is fit for a subprotocol.
func (c *Cookies) KeyOf(player string) string {
	signed := keyVersion + "." + player
	mac := hmac.New(sha256.New, c.key)
	mac.Write([]byte("player key:" + signed))
	return signed + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// Holder returns the id in a key, or "" if it is not valid.
func (c *Cookies) Holder(key string) string {
	player, _, _ := strings.Cut(strings.TrimPrefix(key, keyVersion+"."), ".")
	if !hmac.Equal([]byte(key), []byte(c.KeyOf(player))) {
		return ""
	}
	return player
}
