// Scenarios of the operator's console, through its JSON routes.
package console_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestMain(m *testing.M) { hubtest.Main(m) }

// call sends "METHOD path" to the admin listener of the last node, which in a cluster is not that of the first two players.
func call(s *Server, line, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	response := httptest.NewRecorder()
	s.Admins[len(s.Admins)-1].ServeHTTP(response, httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(body)))
	return response
}

func do(s *Server, line, body string) string {
	s.T.Helper()
	response := call(s, line, body)
	require.Equal(s.T, http.StatusOK, response.Code, response.Body.String())
	return response.Body.String()
}

func get[T any](s *Server, path string) (answer T) {
	s.T.Helper()
	require.NoError(s.T, json.Unmarshal([]byte(do(s, "GET "+path, "")), &answer))
	return answer
}

type list struct {
	Count   int
	Partial bool
	Items   []item
}

type item struct {
	ID, Name, Title      string
	Online, Busy, Banned bool
}

// labels returns the names or titles in a list.
func labels(s *Server, path string) (all []string) {
	s.T.Helper()
	for _, listed := range get[list](s, path).Items {
		all = append(all, listed.Name+listed.Title)
	}
	return all
}
