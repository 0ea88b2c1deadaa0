// Package gate decides who may connect: from which pages, and how many from where.
package gate

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// ParseOrigin returns an http or https origin in the form that browsers send it.
func ParseOrigin(text string) (string, error) {
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(text)))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || strings.ContainsAny(u.Host, `*,;'"`) {
		return "", fmt.Errorf("%q is not an address such as https://games.example.com", text)
	}
	if _, err := strconv.ParseUint(u.Port(), 10, 16); err != nil && u.Port() != "" {
		return "", fmt.Errorf("%q has a port above 65535", text)
	}
	if strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" || u.User != nil {
		return "", fmt.Errorf("%q must be a scheme and a host alone, such as %s://%s", text, u.Scheme, u.Host)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPort), nil
}

// Origins are the pages, besides the server's own, that may open a socket and read answers.
type Origins []string

// Allow reports whether a request has no Origin, its own host's, or a listed one.
func (o Origins) Allow(r *http.Request) bool {
	header := r.Header.Get("Origin")
	if header == "" {
		return true
	}
	origin, err := ParseOrigin(header)
	if err != nil {
		return false
	}
	scheme, _, _ := strings.Cut(origin, "://")
	own, _ := ParseOrigin(scheme + "://" + r.Host)
	return origin == own || slices.Contains(o, origin)
}
