package hub

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/devicelink"
	"github.com/throwdown-games/throwdown/hub/internal/identity"
	"github.com/throwdown-games/throwdown/hub/internal/site"
)

const maxDeviceRequest = 1024

// deviceRequest is a POST to one of the routes of device links. A token is only ever in a body, which no proxy logs.
type deviceRequest struct {
	Player string `json:"player"`
	Key    string `json:"key"`
	Next   string `json:"next"`
	Token  string `json:"token"`

	profile int
}

type deviceAnswer = map[string]any

var deviceStatus = map[wire.Code]int{
	wire.ErrBadRequest: http.StatusBadRequest, wire.ErrNotAllowed: http.StatusForbidden, wire.ErrNotFound: http.StatusNotFound,
	wire.ErrRateLimited: http.StatusTooManyRequests, wire.ErrUnavailable: http.StatusServiceUnavailable,
}

func (h handlers) mountDeviceLinks(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/device-link", func(w http.ResponseWriter, _ *http.Request) {
		h.answerDevice(w, deviceAnswer{"offered": h.settings.Login == nil}, nil)
	})
	// Another site must not swap a visitor's identity for one of its own choosing.
	sameSite := http.NewCrossOriginProtection()
	_ = sameSite.AddTrustedOrigin(h.settings.PublicURL) // it fails if there is none
	for path, serve := range map[string]func(http.ResponseWriter, *http.Request, deviceRequest) (deviceAnswer, error){
		"": h.makeDeviceLink, "/peek": h.peekDeviceLink, "/claim": h.claimDeviceLink,
	} {
		mux.Handle("POST /api/device-link"+path, sameSite.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var answer deviceAnswer
			request, err := h.readDeviceRequest(w, r)
			if err == nil {
				answer, err = serve(w, r, request)
			}
			h.answerDevice(w, answer, err)
		})))
	}
}

func (h handlers) readDeviceRequest(w http.ResponseWriter, r *http.Request) (request deviceRequest, err error) {
	if h.settings.Login != nil {
		return request, wire.ErrNotAllowed.Errorf("This site has a login of its own. Log in on the other device.")
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxDeviceRequest)).Decode(&request); err != nil {
		return request, wire.ErrBadRequest.Errorf("The body must be a JSON object of strings, of at most %d bytes.", maxDeviceRequest)
	}
	request.profile, err = identity.Profile(r)
	if err != nil {
		return request, wire.ErrBadRequest.Errorf("The %s.", err)
	}
	return request, nil
}

func (h handlers) answerDevice(w http.ResponseWriter, answer deviceAnswer, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if err != nil {
		refusal, known := errors.AsType[*wire.Error](err)
		if !known {
			h.settings.Logger.Warn("a request failed", "op", "device link", "error", err)
			refusal = &wire.Error{Code: wire.ErrUnavailable, Message: "The server cannot do that at the moment. Try again."}
		}
		w.WriteHeader(deviceStatus[refusal.Code])
		answer = deviceAnswer{"type": wire.TypeError, "code": refusal.Code, "message": refusal.Message}
	}
	_ = json.NewEncoder(w).Encode(answer) // fails only if the client has gone
}

func (h handlers) makeDeviceLink(_ http.ResponseWriter, r *http.Request, request deviceRequest) (deviceAnswer, error) {
	player := cmp.Or(h.cookies.Player(r, request.profile), h.cookies.Holder(request.Key))
	if player == "" || player != request.Player {
		return nil, wire.ErrNotAllowed.Errorf("This browser does not have this player's cookie. Allow cookies, and reload the page.")
	}
	token, err := h.deviceLinks.Make(r.Context(), devicelink.Grant{Player: player, Next: request.Next})
	if err != nil {
		return nil, err
	}
	url := h.publicURL(r, "/device#"+token)
	qr, err := site.QR(url)
	return deviceAnswer{"url": url, "qr": qr, "expires_in": devicelink.Life.Seconds()}, err
}

func (h handlers) peekDeviceLink(_ http.ResponseWriter, r *http.Request, request deviceRequest) (deviceAnswer, error) {
	grant, err := h.deviceLinks.Peek(r.Context(), request.Token)
	if err != nil {
		return nil, err
	}
	player, _, err := h.players.Get(r.Context(), grant.Player)
	if err != nil {
		return nil, err
	}
	if player.Barred() != "" { // or the device would give up its own player for nothing
		return nil, wire.ErrNotFound.Errorf("This link's player has been deleted or banned.")
	}
	return deviceAnswer{"id": grant.Player, "name": player.NameOf(grant.Player), "next": grant.Next}, nil
}

func (h handlers) claimDeviceLink(w http.ResponseWriter, r *http.Request, request deviceRequest) (deviceAnswer, error) {
	answer, err := h.peekDeviceLink(w, r, request)
	if err != nil {
		return nil, err
	}
	grant, err := h.deviceLinks.Claim(r.Context(), request.Token)
	if err != nil {
		return nil, err
	}
	return answer, h.cookies.Set(w, r, grant.Player, request.profile, h.secure(r))
}
