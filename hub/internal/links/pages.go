package links

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Pages are the web client's routes, as patterns of [net/http.ServeMux].
var Pages = []string{
	"/{$}", "/play/{game}", "/match/{room}", "/watch", "/watch/{room}", "/join/{challenge}", "/replay/{record}", "/you", "/device",
	"/t", "/t/{code}", "/tournament/{id}", "/tournament/{id}/screen",
}

var (
	// leadingName leaves out any text that has stuck to an id or a game's name.
	leadingName = regexp.MustCompile(`^[\w-]*`)
	// leadingCode is a tournament's code, which people write in groups.
	leadingCode = regexp.MustCompile(`^(?:[ -]*[[:alnum:]]){1,6}[[:alnum:]]*`)
	// Ids are made in upper case, so another case can only mean the same id.
	leadingID = regexp.MustCompile(`^([A-Za-z2-7]{16,64})[_-]*$`)
)

// mendPath returns the page below the prefix that a request's path is meant to lead to.
func mendPath(prefix, requested string) (page string, found bool) {
	requested = path.Clean("/" + requested)
	if len(requested) < len(prefix) || !strings.EqualFold(requested[:len(prefix)], prefix) {
		return "", false
	}
	below := requested[len(prefix):]
	if trimEnd(below) == "" {
		return "/", true
	}
	if word := strings.ToLower(trimEnd(below)); slices.Contains(Pages, word) {
		return word, true
	}
	word, rest, _ := strings.Cut(below[1:], "/")
	word = "/" + strings.ToLower(word) + "/"
	name, part := leadingName.FindString(rest), ""
	if word == "/t/" {
		name = strings.ToUpper(strings.NewReplacer(" ", "", "-", "").Replace(leadingCode.FindString(rest)))
	}
	if word == "/tournament/" && strings.EqualFold(trimEnd(rest), name+"/screen") {
		rest, part = name, "/screen"
	}
	takesName := slices.ContainsFunc(Pages, func(pattern string) bool { return strings.HasPrefix(pattern, word) })
	if below[0] != '/' || !takesName || name == "" || strings.Contains(trimEnd(rest), "/") {
		return "", false
	}
	if word == "/play/" {
		name = strings.ToLower(name)
	} else if id := leadingID.FindStringSubmatch(name); id != nil {
		name = strings.ToUpper(id[1])
	}
	return word + name + part, true
}
