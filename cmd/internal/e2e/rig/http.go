package rig

import (
	"io"
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// Get returns a page's status and body.
func Get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(content)
}

// StatusOf returns a page's status.
func StatusOf(t *testing.T, url string) int {
	t.Helper()
	status, _ := Get(t, url)
	return status
}

// Metric returns one of Throwdown's own samples, which must be there.
func Metric(t *testing.T, admin, name string) float64 {
	t.Helper()
	_, page := Get(t, admin+"/metrics")
	line := regexp.MustCompile(`(?m)^throwdown_` + regexp.QuoteMeta(name) + ` (\S+)$`).FindStringSubmatch(page)
	require.NotNil(t, line, "no metric %s", name)
	value, err := strconv.ParseFloat(line[1], 64)
	require.NoError(t, err)
	return value
}
