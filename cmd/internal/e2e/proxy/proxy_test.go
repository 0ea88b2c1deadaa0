//go:build proxies

package proxy_test

import (
	"context"
	"crypto/tls"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/cmd/internal/child"
	"github.com/throwdown-games/throwdown/cmd/internal/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// siteName is the name in docs/deploy. It is never looked up: the tests' client dials loopback.
const siteName = "games.example.com"

// site is a documented proxy config at work, in front of a real server.
type site struct {
	dir, port, upstream string
	prefix              string
	client              *http.Client
	forwardedFor        chan string // as each request reached the server
}

func TestTheDocumentedProxyConfigsCarryAGame(t *testing.T) {
	for program, configure := range map[string]func(*testing.T, *site) []string{"nginx": configureNginx, "caddy": configureCaddy} {
		for _, prefix := range []string{"", "/games"} {
			t.Run(program+prefix, func(t *testing.T) {
				s := newSite(t, prefix)
				s.launch(t, program, configure(t, s))
				identity := s.checkPage(t)
				s.checkForeignOrigin(t)
				s.checkRound(t, identity)
			})
		}
	}
}

func TestTheClustersNginxConfigPassesOverAFrozenNode(t *testing.T) {
	frozen, err := net.Listen("tcp", "127.0.0.1:0") // the kernel accepts, and nothing answers
	require.NoError(t, err)
	t.Cleanup(func() { _ = frozen.Close() })
	for first, prefix := range map[string]string{"page": "", "socket": "", "socket under a prefix": "/games"} { // the first request meets the frozen node
		t.Run(first, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, prefix)
			s.launch(t, "nginx", nginxWith(t, s, "nginx-cluster.conf", map[string]string{
				"10.0.1.1:8080": frozen.Addr().String(), "10.0.1.2:8080": s.upstream, "10.0.1.3:8080": s.upstream,
			}))
			if first != "page" {
				s.checkForeignOrigin(t)
			}
			s.checkRound(t, s.checkPage(t))
		})
	}
}

func configureNginx(t *testing.T, s *site) (args []string) {
	return nginxWith(t, s, "nginx.conf", map[string]string{"127.0.0.1:8080": s.upstream})
}

func nginxWith(t *testing.T, s *site, name string, upstreams map[string]string) (args []string) {
	config := "daemon off; master_process off; pid nginx.pid; events {}\nhttp { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + kind + ";\n"
	}
	local := map[string]string{"listen 443": "listen 127.0.0.1:" + s.port, "listen [::]:443 ssl;": "", "/etc/ssl/throwdown": s.dir}
	maps.Copy(local, upstreams)
	if s.prefix != "" {
		local["location / {"] = "location /games/ {"
	}
	if s.prefix != "" && name == "nginx-cluster.conf" {
		local["location /api/"], local["location = /ws"] = "location /games/api/", "location = /games/ws"
	}
	config += documentedConfig(t, name, local)
	return []string{"-e", "stderr", "-p", s.dir, "-c", s.write(t, "nginx.conf", []byte(config+"}"))}
}

func configureCaddy(t *testing.T, s *site) (args []string) {
	const offline = "{\nadmin off\nauto_https off\nskip_install_trust\nocsp_stapling off\nservers {\nprotocols h1 h2\n}\n}\n"
	local := map[string]string{
		siteName + " {":  s.origin() + " {\nbind 127.0.0.1\ntls fullchain.pem privkey.pem",
		"127.0.0.1:8080": s.upstream,
	}
	if s.prefix != "" {
		local["path /*"] = "path /games /games/*"
	}
	config := offline + documentedConfig(t, "Caddyfile", local)
	return []string{"run", "--adapter", "caddyfile", "--config", s.write(t, "Caddyfile", []byte(config))}
}

// documentedConfig reads a file of docs/deploy, with its addresses and paths replaced.
func documentedConfig(t *testing.T, name string, replacements map[string]string) string {
	content, err := os.ReadFile(filepath.Join(rig.Root, "docs", "deploy", name))
	require.NoError(t, err)
	config := string(content)
	for documented, local := range replacements {
		require.Contains(t, config, documented)
		config = strings.ReplaceAll(config, documented, local)
	}
	return config
}

// newSite gives the server no --public-url, so that the cookie and the origin check rest on the proxy's headers.
func newSite(t *testing.T, prefix string) *site {
	s := &site{prefix: prefix, dir: t.TempDir(), forwardedFor: make(chan string, 16)}
	target := rig.FreeAddr(t)
	rig.Serve(t, nil, "--addr", target, "--prefix", prefix)
	tap := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host, r.Out.Header = "http", target, r.In.Header.Clone()
		if r.In.URL.Path != "/readyz" && r.In.URL.Path != "/games" {
			s.forwardedFor <- strings.Join(r.In.Header.Values("X-Forwarded-For"), ",")
		}
	}})
	t.Cleanup(tap.Close)
	s.upstream = tap.Listener.Addr().String()

	free, err := child.FreeAddr()
	require.NoError(t, err)
	_, s.port, _ = net.SplitHostPort(free)

	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	certificate := rig.Certify(t, siteName)
	certificate.Write(t, s.dir)
	s.client = &http.Client{Jar: jar, Timeout: 30 * time.Second, Transport: &http.Transport{
		DialContext: s.dial, TLSClientConfig: &tls.Config{RootCAs: certificate.Roots},
	}}
	return s
}

func (s *site) origin() string { return "https://" + siteName + ":" + s.port }

func (s *site) dial(ctx context.Context, network, _ string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, network, "127.0.0.1:"+s.port)
}

func (s *site) write(t *testing.T, name string, content []byte) (path string) {
	path = filepath.Join(s.dir, name)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

// launch runs the proxy until the test ends, with all its files in the site's folder.
func (s *site) launch(t *testing.T, program string, args []string) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = s.dir, t.Output()
	cmd.Env = []string{"HOME=" + s.dir}
	require.NoError(t, cmd.Start(), "this test needs %s on the PATH ('make test-go' fetches it)", program)
	t.Cleanup(func() { _ = cmd.Wait() })
	require.Eventually(t, func() bool {
		conn, err := s.dial(t.Context(), "tcp", "")
		return err == nil && conn.Close() == nil
	}, 30*time.Second, 20*time.Millisecond, "%s did not start", program)
}

func (s *site) checkPage(t *testing.T) (identity string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.origin()+s.prefix, nil)
	require.NoError(t, err)
	request.Header.Set("X-Forwarded-For", "203.0.113.9")
	response, err := s.client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	require.NoError(t, err)

	require.Equal(t, http.StatusOK, response.StatusCode)
	assert.Contains(t, string(page), "Throwdown")
	require.Len(t, response.Cookies(), 1)
	assert.True(t, response.Cookies()[0].Secure, "the cookie is Secure")
	assert.Equal(t, "127.0.0.1", <-s.forwardedFor, "the server is told the client's address, not the one that it claims")
	return response.Cookies()[0].Value
}

func (s *site) connect(ctx context.Context, origin string) (*websocket.Conn, *http.Response, error) {
	return websocket.Dial(ctx, "wss://"+siteName+":"+s.port+s.prefix+"/ws", &websocket.DialOptions{
		HTTPClient: s.client, HTTPHeader: http.Header{"Origin": {origin}},
	})
}

func (s *site) checkForeignOrigin(t *testing.T) {
	_, response, err := s.connect(t.Context(), "https://other.example") //nolint:bodyclose // Dial closes it
	require.NotNil(t, response, err)
	require.Equal(t, http.StatusForbidden, response.StatusCode)
	<-s.forwardedFor
}

func (s *site) checkRound(t *testing.T, identity string) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	conn, response, err := s.connect(ctx, s.origin()) //nolint:bodyclose // the socket is the body
	require.NoError(t, err)
	defer func() { _ = conn.CloseNow() }()
	require.Len(t, response.Cookies(), 1)
	assert.Equal(t, identity, response.Cookies()[0].Value, "the page's cookie is accepted and renewed")
	assert.Equal(t, "127.0.0.1", <-s.forwardedFor)

	type object = map[string]any
	ask := func(request object) (answer object) {
		require.NoError(t, wsjson.Write(ctx, conn, request))
		for answer["re"] == nil {
			answer = nil
			require.NoError(t, wsjson.Read(ctx, conn, &answer))
		}
		return answer
	}
	room := ask(object{"id": 1, "op": "open", "game": "rpsls"})["topic"]
	played := ask(object{"id": 2, "op": "act", "topic": room, "move": "spock", "args": object{"round": 1}})
	require.Equal(t, "patch", played["type"], played)
	assert.Subset(t, played["data"].(object)["state"].(object)["last"], object{"round": 1.0, "a": "spock"})
}
