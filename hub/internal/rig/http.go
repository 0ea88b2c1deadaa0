package rig

import (
	"encoding/json"
	"net/http"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/engine"
)

func (s *Server) GetJSON(path string, into any) {
	page := s.Browser().Get(path)
	require.Equal(s.T, http.StatusOK, page.Status, page.Body)
	assert.Equal(s.T, "application/json", page.Header.Get("Content-Type"))
	require.NoError(s.T, json.Unmarshal([]byte(page.Body), into))
}

func (s *Server) Record(id string) (record *engine.Record) {
	s.GetJSON("/api/records/"+id, &record)
	return record
}

// PassOn puts a proxy in front of the server, which changes each request on its way.
func (s *Server) PassOn(change func(*http.Request)) {
	behind := s.Hub
	s.Swap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		change(r)
		behind.ServeHTTP(w, r)
	}))
}
