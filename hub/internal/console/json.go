package console

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/throwdown-games/throwdown/client/wire"
)

const maxBody = 8 << 10

var statuses = map[wire.Code]int{
	errUnauthorized: http.StatusUnauthorized, wire.ErrNotAllowed: http.StatusForbidden, wire.ErrNotFound: http.StatusNotFound,
	wire.ErrRateLimited: http.StatusTooManyRequests, wire.ErrUnavailable: http.StatusServiceUnavailable,
}

// route answers a request with JSON, or refuses it.
type route func(*http.Request) (any, error)

func (answer route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	if result, err := answer(r); err != nil {
		refuse(w, err)
	} else {
		send(w, http.StatusOK, result)
	}
}

// refuse tells an operator the cause even of an error that a player would not be told.
func refuse(w http.ResponseWriter, err error) {
	refusal, is := errors.AsType[*wire.Error](err)
	if !is {
		refusal = &wire.Error{Code: wire.ErrUnavailable, Message: "That did not go through: " + err.Error()}
	}
	send(w, cmp.Or(statuses[refusal.Code], http.StatusBadRequest), map[string]any{"code": refusal.Code, "message": refusal.Message})
}

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

// decode reads a JSON body, whatever type the request gives it, since curl -d calls it a form.
func decode(r *http.Request, into any, example string) error {
	body := json.NewDecoder(r.Body)
	body.DisallowUnknownFields()
	err := body.Decode(into)
	if _, long := errors.AsType[*http.MaxBytesError](err); long {
		return wire.ErrBadRequest.Errorf("The body can take at most %d bytes.", maxBody)
	} else if err != nil {
		return badBody(example)
	}
	return nil
}

func badBody(example string) error {
	return wire.ErrBadRequest.Errorf("The body must be JSON such as %s.", example)
}
