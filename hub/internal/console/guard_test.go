package console

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	browser   = "User-Agent: Mozilla/5.0|Accept-Language: en"
	crossSite = browser + "|Sec-Fetch-Site: cross-site"
)

// guarded sends "METHOD URL", with headers that have bars between them.
func guarded(token, line, headers string) *httptest.ResponseRecorder {
	method, url, _ := strings.Cut(line, " ")
	request, response := httptest.NewRequest(method, url, nil), httptest.NewRecorder()
	for header := range strings.SplitSeq(headers, "|") {
		if name, value, is := strings.Cut(header, ": "); is {
			request.Header.Set(name, value)
		}
	}
	Guard(token, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(response, request)
	return response
}

func TestWithNoTokenOnlyOtherSitesAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		line, headers string
		status        int
	}{
		"a script":                         {"POST http://127.0.0.1:9090/api/notice", "", 200},
		"the console":                      {"POST http://LocalHost.:9090/api/notice", browser + "|Sec-Fetch-Site: same-origin", 200},
		"the console on a private network": {"POST http://[fd00::1]/api/notice", browser + "|Origin: http://[fd00::1]", 200},
		"a link to the console":            {"GET http://localhost:9090/", crossSite, 200},
		"a scrape by name":                 {"GET http://games.test:9090/metrics", "", 200},
		"a health check by name":           {"GET http://games.test:9090/readyz", browser, 200},
		"curl's backup by name":            {"GET http://games.test:9090/backup", "User-Agent: curl/8.5.0|Accept: */*", 200},
		"a profile by name":                {"GET http://games.test:9090/debug/pprof/heap", "Accept-Encoding: gzip", 200},
		"Node's backup by name":            {"GET http://games.test:9090/backup", "User-Agent: node|Accept-Language: *|Sec-Fetch-Mode: cors", 200},
		"PowerShell's backup by name":      {"GET http://games.test:9090/backup", "User-Agent: Mozilla/5.0 (Windows NT; en-US) WindowsPowerShell/5.1", 200},
		"Prometheus's link to its target":  {"GET http://localhost:9090/metrics", browser + "|Sec-Fetch-Site: same-site", 200},
		"a name over TLS":                  {"GET https://games.test/backup", browser, 200},
		"a name typed behind a TLS proxy":  {"GET http://games.test/backup", browser + "|Sec-Fetch-Site: none", 200},
		"the console behind a TLS proxy":   {"POST http://games.test/api/notice", browser + "|Sec-Fetch-Site: same-origin|Referer: https://games.test/admin/", 200},

		"another site's form":                   {"POST http://localhost:9090/api/notice", crossSite, 403},
		"another site's form over plain http":   {"POST http://10.0.0.1:9090/api/notice", browser + "|Origin: http://other.test", 403},
		"a sandboxed page":                      {"POST http://10.0.0.1:9090/api/notice", browser + "|Origin: null", 403},
		"a page on another port":                {"POST http://localhost:9090/api/notice", browser + "|Sec-Fetch-Site: same-site", 403},
		"another site's link to a backup":       {"GET http://localhost:9090/backup", crossSite, 403},
		"a rebound name":                        {"GET http://other.test:9090/", browser, 403},
		"a rebound name that begins like ours":  {"GET http://localhost.other.test/api/players", "", 403},
		"a rebound action":                      {"POST http://other.test:9090/api/notice", "Origin: http://other.test:9090", 403},
		"a rebound backup":                      {"GET http://other.test:9090/backup", browser, 403},
		"a rebound backup that pretends a tool": {"GET http://other.test:9090/backup", "User-Agent: curl/8.5.0|Accept-Language: ", 403},
		"a rebound backup that pretends Node":   {"GET http://other.test:9090/backup", "User-Agent: node|Accept-Language: *", 403},
		"a rebound form from an https page":     {"POST http://other.test:9090/api/notice", browser + "|Origin: https://other.test:9090|Referer: https://other.test:9090/", 403},
		"another site's form over TLS":          {"POST https://games.test/api/notice", crossSite, 403},
	} {
		response := guarded("", c.line, c.headers)
		assert.Equal(t, c.status, response.Code, name)
		assert.Equal(t, "DENY", response.Header().Get("X-Frame-Options"), name)
	}
}

func TestATokenOpensEveryNameAndNoOtherSite(t *testing.T) {
	basic := func(pair string) string {
		return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(pair))
	}
	for name, c := range map[string]struct {
		line, headers string
		status        int
	}{
		"a script":       {"GET http://games.test/backup", "Authorization: bearer  s3:cret", 200},
		"a browser":      {"GET http://games.test/", browser + "|" + basic("anybody:s3:cret"), 200},
		"a health check": {"GET http://games.test/healthz", "", 200},

		"none":                     {"GET http://localhost/", browser, 401},
		"none for a scrape":        {"GET http://localhost/metrics", "", 401},
		"a wrong one":              {"GET http://localhost/backup", "Authorization: Bearer s3", 401},
		"one in the address":       {"GET http://localhost/backup?token=s3:cret", "", 401},
		"another site, with ours":  {"POST http://games.test/api/notice", crossSite + "|" + basic(":s3:cret"), 403},
		"a path by a health check": {"GET http://localhost/healthz/../backup", "", 401},
	} {
		response := guarded("s3:cret\r\n", c.line, c.headers)
		assert.Equal(t, c.status, response.Code, name)
		assert.Equal(t, c.status == 401, strings.HasPrefix(response.Header().Get("WWW-Authenticate"), "Basic "), name)
	}
}
