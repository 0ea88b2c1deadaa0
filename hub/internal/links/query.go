package links

import (
	"net/url"
	"regexp"
	"strings"
)

// tracking matches the parameters that apps and mailers add to the links that they carry.
var tracking = regexp.MustCompile(`(?i)^(utm_\w+|\w+clid|[gw]braid|igsh(id)?|mc_[ce]id|mibextid|si|_ga|_gl|_hs\w+)$`)

// mendQuery returns a raw query without tracking parameters, and with its profile mended.
// Other parameters stay as they are, since a host's login may read them.
func mendQuery(raw string) string {
	var kept []string
	for pair := range strings.SplitSeq(raw, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if strings.EqualFold(key, "profile") {
			value, _, _ = strings.Cut(value, "?") // some apps add their parameters as if there were none
			if text, err := url.QueryUnescape(value); err == nil {
				value = url.QueryEscape(trimEnd(text))
			}
			pair = "profile=" + value
		}
		if trimEnd(pair) != "" && !tracking.MatchString(key) {
			kept = append(kept, pair)
		}
	}
	return strings.Join(kept, "&")
}
