package client_test

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

// mock is a server in memory that answers each request as the function says.
type mock func(request wire.Request, conn *websocket.Conn)

type hijackable struct {
	*httptest.ResponseRecorder
	conn net.Conn
}

func (h hijackable) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return h.conn, bufio.NewReadWriter(bufio.NewReader(h.conn), bufio.NewWriter(h.conn)), nil
}

func (m mock) RoundTrip(r *http.Request) (*http.Response, error) {
	near, far := net.Pipe()
	w := hijackable{httptest.NewRecorder(), far}
	conn := must(websocket.Accept(w, r, nil))
	go func() {
		defer conn.CloseNow()
		say(conn, `{"type":"state","topic":"me","seq":1,"data":{"id":"P"}}`)
		for {
			var request wire.Request
			if wsjson.Read(context.Background(), conn, &request) != nil {
				return
			}
			m(request, conn)
		}
	}()
	return &http.Response{StatusCode: w.Code, Header: w.Header(), Body: near}, nil
}

func (m mock) dial(t *testing.T) *client.Client {
	return dial(t, "mock.test", &client.Options{HTTPClient: &http.Client{Transport: m}})
}

func say(conn *websocket.Conn, format string, args ...any) {
	_ = conn.Write(context.Background(), websocket.MessageText, fmt.Appendf(nil, format, args...))
}

func TestTheComputerIsHeldToTheCommitThatCameBeforeThePick(t *testing.T) {
	commit := func(pick string) string { return fmt.Sprintf(`"commit":"%x"`, sha256.Sum256([]byte(pick+":n"))) }
	reveal := func(pick string) string { return `"round":2,"last":{"round":1,"b":"` + pick + `","nonce":"n"}` }
	for name, test := range map[string]struct {
		patches []string
		want    client.Fairness
	}{
		"honest":         {[]string{reveal("lizard")}, client.Verified},
		"another pick":   {[]string{reveal("paper")}, client.Forged},
		"another commit": {[]string{commit("paper"), reveal("paper")}, client.Forged},
		"no nonce":       {[]string{`"round":2,"last":{"round":1,"b":"lizard"}`}, client.Forged},
	} {
		t.Run(name, func(t *testing.T) {
			c := mock(func(request wire.Request, conn *websocket.Conn) {
				if request.Op == "watch" {
					say(conn, `{"type":"state","topic":"R","seq":1,"data":{"game":"rpsls","you":"a","state":{"round":1,%s}}}`, commit("lizard"))
				} else {
					for i, patch := range test.patches {
						say(conn, `{"type":"patch","topic":"R","seq":%d,"data":{"state":{%s}}}`, i+2, patch)
					}
				}
				say(conn, `{"type":"ok","re":%d}`, request.ID)
			}).dial(t)
			room := must(client.Watch[rpsls.View](t.Context(), c, "R"))
			require.Equal(t, client.NotChecked, room.Fairness())
			require.NoError(t, room.Act(t.Context(), "rock", round(1)))
			require.Equal(t, test.want, room.Fairness())
		})
	}
}

func TestARestartIsNoForgery(t *testing.T) {
	ctx, c := t.Context(), dial(t, serve(t).url, nil)
	room := must(client.Open[rpsls.View](ctx, c, "rpsls"))
	for range 2 {
		require.NoError(t, room.Restart(ctx))
		require.Equal(t, client.NotChecked, room.Fairness())
		require.NoError(t, room.Act(ctx, "rock", round(1)))
		require.Equal(t, client.Verified, room.Fairness())
	}
}

func TestASilentLinkIsGivenUpAndReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, began := mock(func(wire.Request, *websocket.Conn) {}).dial(t), time.Now()
		require.ErrorIs(t, c.SetName(t.Context(), "Ann"), client.ErrOffline)
		require.LessOrEqual(t, time.Since(began), 9*time.Second)
		awaitOnline(t, c, true)
	})
}

func TestAQuietLinkThatAnswersPingsIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		me := mock(func(request wire.Request, conn *websocket.Conn) { say(conn, `{"type":"ok","re":%d}`, request.ID) }).dial(t).Me()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		must(me.Next(ctx))
		_, err := me.Next(ctx)
		require.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestADismissedClientDoesNotComeBack(t *testing.T) {
	c := mock(func(_ wire.Request, conn *websocket.Conn) { _ = conn.Close(websocket.StatusPolicyViolation, "enough") }).dial(t)
	require.ErrorIs(t, c.Ping(t.Context()), client.ErrClosed)
	require.ErrorContains(t, c.Me().Err(), "enough")
}
