package cluster_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func assertNATSAccepts(t *testing.T, flags ...string) {
	t.Helper()
	node := rig.Serve(t, nil, flags...)
	rig.NewTab(t, node.URL).Must(t, rig.Renaming("Ada"))
	assert.NotContains(t, node.Banner+node.Log.String(), natsSecret)
}

// assertNATSRefuses checks that a node ends, instead of waiting, and says why.
func assertNATSRefuses(t *testing.T, why string, flags ...string) {
	t.Helper()
	addr := []string{"serve", "--addr", "127.0.0.1:0"}
	stdout, stderr, status := rig.Run(t, append(addr, flags...)...)
	assert.Equal(t, 1, status)
	assert.Empty(t, stdout)
	assert.Contains(t, strings.ToLower(stderr), strings.ToLower(why))
	assert.NotContains(t, stderr, natsSecret)
}

func natsFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return filepath.ToSlash(path)
}

func TestAPasswordOrTokenInTheURLIsUsedAndNeverShown(t *testing.T) {
	t.Parallel()
	url := loneNATS(t, `authorization { user: ada, password: "`+natsSecret+`,/@" }`).URL()
	assertNATSAccepts(t, "--nats", withLogin(url, "ada:"+natsSecret+"%2C%2F@"))
	assertNATSRefuses(t, "authorization", "--nats", withLogin(url, "ada:"+natsSecret))
	assertNATSRefuses(t, "authorization", "--nats", url)

	url = loneNATS(t, "authorization { token: "+natsSecret+" }").URL()
	assertNATSAccepts(t, "--nats", withLogin(url, natsSecret))
	assertNATSRefuses(t, "authorization", "--nats", withLogin(url, natsSecret+"2"))
}

// natsKey is an operator's, an account's or a user's.
type natsKey struct {
	nkeys.KeyPair
	public string
}

func newNATSKey(t *testing.T, kind nkeys.PrefixByte) natsKey {
	pair, err := nkeys.CreatePair(kind)
	require.NoError(t, err)
	public, err := pair.PublicKey()
	require.NoError(t, err)
	return natsKey{pair, public}
}

func (k natsKey) sign(t *testing.T, claims jwt.Claims) string {
	token, err := claims.Encode(k.KeyPair)
	require.NoError(t, err)
	return token
}

// newUser returns the .creds file and the seed of a new user of this account.
func (k natsKey) newUser(t *testing.T) (creds, seed []byte) {
	user := newNATSKey(t, nkeys.PrefixByteUser)
	seed, err := user.Seed()
	require.NoError(t, err)
	creds, err = jwt.FormatUserConfig(k.sign(t, jwt.NewUserClaims(user.public)), seed)
	require.NoError(t, err)
	return creds, seed
}

func TestACredsFileIsAcceptedOrRefusedWithAReason(t *testing.T) {
	t.Parallel()
	operator, system, games := newNATSKey(t, nkeys.PrefixByteOperator), newNATSKey(t, nkeys.PrefixByteAccount), newNATSKey(t, nkeys.PrefixByteAccount)
	account := jwt.NewAccountClaims(games.public)
	account.Limits.JetStreamLimits = jwt.JetStreamLimits{MemoryStorage: -1, DiskStorage: -1, Streams: -1, Consumer: -1}
	url := loneNATS(t, fmt.Sprintf("operator: %q\nsystem_account: %q\nresolver: MEMORY\nresolver_preload { %s: %q, %s: %q }",
		operator.sign(t, jwt.NewOperatorClaims(operator.public)), system.public,
		system.public, operator.sign(t, jwt.NewAccountClaims(system.public)), games.public, operator.sign(t, account))).URL()
	with := func(creds string) []string {
		return []string{"--nats", url, "--nats-creds", natsFile(t, []byte(creds))}
	}
	creds, seed := games.newUser(t)
	stranger, _ := newNATSKey(t, nkeys.PrefixByteAccount).newUser(t)

	assertNATSAccepts(t, with(string(creds))...)
	assertNATSAccepts(t, with(strings.ReplaceAll(string(creds), "\n", "\r\n"))...)
	assertNATSRefuses(t, "authorization", with(string(stranger))...)
	assertNATSRefuses(t, "authorization", "--nats", url)
	assertNATSRefuses(t, "has no JWT", with(string(seed))...)
	assertNATSRefuses(t, "spaces", with(strings.ReplaceAll(string(creds), "\n", " \n"))...)
	assertNATSRefuses(t, "no nkey seed", with(strings.ReplaceAll(string(creds), string(seed), ""))...)
}

// natsCert is a certificate for loopback, and the names of its files.
type natsCert struct {
	*x509.Certificate
	private   ed25519.PrivateKey
	cert, key string
}

// newNATSCert makes a certificate that issuer signs or, with nil, an authority's.
func newNATSCert(t *testing.T, issuer *natsCert) *natsCert {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	c := &natsCert{private: private, Certificate: &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, NotAfter: time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: issuer == nil, BasicConstraintsValid: true,
	}}
	if issuer == nil {
		issuer = c
	}
	cert, err := x509.CreateCertificate(rand.Reader, c.Certificate, issuer.Certificate, public, issuer.private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	c.cert = natsFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}))
	c.key = natsFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	return c
}

func TestTLSNeedsEachSideToTrustTheOther(t *testing.T) {
	t.Parallel()
	authority, otherAuthority := newNATSCert(t, nil), newNATSCert(t, nil)
	own, client, stranger := newNATSCert(t, authority), newNATSCert(t, authority), newNATSCert(t, otherAuthority)
	url := loneNATS(t, fmt.Sprintf("tls { cert_file: %q, key_file: %q, ca_file: %q, verify: true }", own.cert, own.key, authority.cert)).URL()
	with := func(ca, cert, key string) []string {
		return []string{"--nats", url, "--nats-ca", ca, "--nats-cert", cert, "--nats-key", key}
	}

	assertNATSAccepts(t, with(authority.cert, client.cert, client.key)...)
	assertNATSRefuses(t, "certificate", with(authority.cert, stranger.cert, stranger.key)...)
	assertNATSRefuses(t, "certificate", with(authority.cert, "", "")...)
	assertNATSRefuses(t, "unknown authority", with(otherAuthority.cert, client.cert, client.key)...)
	assertNATSRefuses(t, "does not match", with(authority.cert, client.cert, stranger.key)...)
	assertNATSRefuses(t, "--nats-ca needs a PEM certificate", with(client.key, client.cert, client.key)...)
	assertNATSRefuses(t, "secure connection not available", "--nats", loneNATS(t, "").URL(), "--nats-ca", authority.cert)
}
