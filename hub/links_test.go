package hub_test

import (
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"rsc.io/qr"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
)

func drawsQROf(t *testing.T, link string, image hubtest.Page) {
	t.Helper()
	require.Equal(t, "image/svg+xml", image.Header.Get("Content-Type"))
	drawn := map[[2]int]bool{}
	for _, module := range regexp.MustCompile(`M(\d+) (\d+)h1v1`).FindAllStringSubmatch(image.Body, -1) {
		x, _ := strconv.Atoi(module[1])
		y, _ := strconv.Atoi(module[2])
		drawn[[2]int{x - 4, y - 4}] = true
	}
	code, err := qr.Encode(link, qr.M)
	require.NoError(t, err)
	for i := range code.Size * code.Size {
		x, y := i%code.Size, i/code.Size
		require.Equal(t, code.Black(x, y), drawn[[2]int{x, y}], "module %d,%d", x, y)
	}
}

func TestLinksUseTheAddressThatThePageCameFrom(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		id := ada.OK(invite()).Challenge
		assert.Contains(t, ada.Browser.Get("/").Body, `<meta name="public-url" content="">`)
		drawsQROf(t, hubtest.URL+"/join/"+id, ada.Browser.Get("/api/qr/join/"+id))
		assert.Equal(t, http.StatusNotFound, ada.Browser.Get("/api/qr/join/any%20text").Status)
	})
}

func TestLinksUseThePublicURL(t *testing.T) {
	scenario(t, func(t *testing.T, s *server) {
		ada := s.Player("Ada")
		id := ada.OK(invite()).Challenge
		assert.Contains(t, ada.Browser.Get("/").Body, `<meta name="public-url" content="http://party.test:8080">`)
		drawsQROf(t, "http://party.test:8080/join/"+id, ada.Browser.Get("/api/qr/join/"+id))
	}, func(c *hub.Config) { c.PublicURL = " HTTP://Party.test:8080/ " })
}
