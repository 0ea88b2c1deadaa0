package hub

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/identity"
	"github.com/throwdown-games/throwdown/hub/internal/session"
)

var (
	errDenied   = errors.New("log in first")
	errNoCookie = errors.New("cannot make a cookie")
)

// refuseVisitor answers a request that could not be identified.
func refuseVisitor(w http.ResponseWriter, err error) {
	status := map[error]int{errDenied: http.StatusUnauthorized, errNoCookie: http.StatusInternalServerError}[err]
	http.Error(w, err.Error(), cmp.Or(status, http.StatusBadRequest))
}

// identify returns who makes a request: the host's user, or else a guest.
func (h handlers) identify(w http.ResponseWriter, r *http.Request, offer identity.Offer) (session.Visitor, error) {
	profile, err := identity.Profile(r)
	if err != nil {
		return session.Visitor{}, err
	}
	if h.settings.Login != nil {
		user, err := h.settings.Login(r)
		if err != nil {
			return session.Visitor{}, errDenied
		}
		if user.ID != "" {
			ctx, cancel := context.WithTimeout(r.Context(), deletionCheckTime)
			defer cancel()
			id, _ := h.playerOf(ctx, user.ID) // a session checks again
			return session.Visitor{ID: id, User: user.ID, Name: user.Name}, nil
		}
	}
	return h.identifyGuest(w, r, profile, offer)
}

// identifySocket is identify for a handshake. A refused login is denied, and no error, if its client must be told by a close code.
func (h handlers) identifySocket(w http.ResponseWriter, r *http.Request) (visitor session.Visitor, denied bool, err error) {
	r, offer, err := identity.TakeOffer(r)
	if err == nil {
		visitor, err = h.identify(w, r, offer)
	}
	if errors.Is(err, errDenied) || errors.Is(err, identity.ErrBadToken) {
		h.metrics.Refusals.WithLabelValues("login").Inc()
		if offer.Made {
			return visitor, true, nil
		}
	}
	return visitor, false, err
}

// identifyGuest returns the player of the cookie, or else of the key, or else a new one, who has no id past the cap on those.
// A deleted player stays who they are for this request, so that they can be told. Their cookie is replaced, and a key is
// dropped by its client. Only a new player is sent a key, so a script cannot trade a cookie for one.
func (h handlers) identifyGuest(w http.ResponseWriter, r *http.Request, profile int, offer identity.Offer) (session.Visitor, error) {
	secure := h.secure(r)
	visitor := session.Visitor{ID: h.cookies.Player(r, profile)}
	if visitor.ID == "" && offer.Key != "" {
		if holder := h.cookies.Holder(offer.Key); holder != "" {
			return session.Visitor{ID: holder}, nil
		}
	}
	if visitor.ID != "" && !h.replaceable(r.Context(), visitor.ID) {
		if !fromGoSDK(r) {
			h.cookies.Renew(w, r, profile, secure)
		}
		return visitor, nil
	}
	admitted := h.caps.AdmitPlayer(h.proxies.Client(r))
	if !admitted {
		return visitor, nil
	}
	if secure {
		h.advisor.NewSecureCookie(r)
	}
	issued, err := h.cookies.Issue(w, r, profile, secure)
	if err != nil {
		return visitor, errNoCookie
	}
	if visitor.ID == "" && offer.KeepsKey {
		visitor.Key = h.cookies.KeyOf(issued)
	}
	visitor.ID = cmp.Or(visitor.ID, issued)
	return visitor, nil
}

// secure reports whether a cookie that answers a request is to be sent over HTTPS only.
func (h handlers) secure(r *http.Request) bool {
	return h.proxies.HTTPS(r) || strings.HasPrefix(h.settings.PublicURL, "https:")
}

// fromGoSDK reports whether a handshake looks like package client's, which keeps a cookie for good and needs no renewal.
// Its first release saves every cookie that it is sent, and cannot connect if the identity file is read-only.
func fromGoSDK(r *http.Request) bool {
	offered := strings.TrimPrefix(r.Header.Get("Sec-WebSocket-Protocol"), wire.CompactSubprotocol+",")
	return strings.HasPrefix(r.UserAgent(), "Go-http-client/") && offered == wire.Subprotocol
}
