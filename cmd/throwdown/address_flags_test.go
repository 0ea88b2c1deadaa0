package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
)

func TestTheAddressComesFromTheFlagThenPORTThenTheDefault(t *testing.T) {
	for _, c := range []struct{ port, variable, args, want string }{
		{"", "", "", "127.0.0.1:8080"},
		{" \r", "", "", "127.0.0.1:8080"},
		{"", "", "--tls-domain a.example", ":443"},
		{"3000", "", "", ":3000"},
		{`"3000"` + "\r", "", "--addr=", ":3000"},
		{"3000", "", "--tls-domain a.example", ":3000"},
		{"3000", "127.0.0.1:1", "", "127.0.0.1:1"},
		{"unread", "", "--addr 127.0.0.1:8080", "127.0.0.1:8080"},
	} {
		t.Setenv("PORT", c.port)
		t.Setenv(envPrefix+"_ADDR", c.variable)
		assert.Equal(t, c.want, serveFlags(t, strings.Fields(c.args)...).Addr, "%+v", c)
	}
}

func TestPrefixesAndDomainsAreTakenAsPeopleTypeThem(t *testing.T) {
	for _, prefix := range []string{"/games", "games", " /games/ "} {
		c := serveFlags(t, "--prefix", prefix, "--public-url", "https://a.example/games/")
		assert.Equal(t, "/games", c.Prefix)
		assert.Equal(t, "https://a.example", c.PublicURL)
	}
	assert.Empty(t, serveFlags(t, "--prefix", "/").Prefix)

	c := serveFlags(t, "--tls-domain", " HTTPS://Games.Example.com/, games.example.com.,bücher.example,")
	assert.Equal(t, []string{"games.example.com", "xn--bcher-kva.example"}, c.TLS.Domains)
	assert.Equal(t, ":80", c.TLS.RedirectAddr)
	assert.Empty(t, serveFlags(t, "--tls-domain", "a.example", "--redirect-addr", "None").TLS.RedirectAddr)
}

func TestWrongFlagsAreNamedBeforeAnythingListens(t *testing.T) {
	refusal := func(args string) error {
		_, err := kong.Must(&commands{}).Parse(strings.Fields("serve " + args))
		return err
	}
	for _, domain := range []string{"localhost", "192.0.2.1", "*.a.example", "a.example:443", "a.example/games", "a..example", "a_b.example"} {
		assert.ErrorContains(t, refusal("--tls-domain "+domain), "--tls-domain: ", domain) //nolint:testifylint // each case stands alone
	}
	for args, want := range map[string]string{
		"--tls-cert c":                                             "--tls-cert and --tls-key go together",
		"--tls-key k":                                              "--tls-cert and --tls-key go together",
		"--redirect-addr :80":                                      "--redirect-addr needs",
		"--tls-email me@a.example":                                 "need --tls-domain",
		"--tls-domain a.example --tls-cert c":                      "cannot go with --tls-cert",
		"--tls-domain a.example --tls-email me":                    "--tls-email is not",
		"--tls-domain a.example --tls-directory ca.example":        "--tls-directory: ",
		"--tls-domain a.example --nats nats://nats.example":        "end TLS at the load balancer",
		"--tls-domain a.example --public-url http://a.example":     "--public-url must start with https://",
		"--prefix /games --public-url https://a.example/elsewhere": "give that to --prefix",
	} {
		assert.ErrorContains(t, refusal(args), want, args) //nolint:testifylint // each case stands alone
	}
	for _, port := range []string{"http", "65536", "-1", ":80"} {
		t.Setenv("PORT", port)
		assert.ErrorContains(t, refusal(""), "PORT: ", port)
	}
}
