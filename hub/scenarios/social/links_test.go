package social_test

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"rsc.io/qr"

	"github.com/throwdown-games/throwdown/hub"
	"github.com/throwdown-games/throwdown/hub/internal/hubtest"
	. "github.com/throwdown-games/throwdown/hub/internal/rig"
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
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		id := ada.OK(Invite()).Challenge
		assert.Contains(t, ada.Browser.Get("/").Body, `<meta name="public-url" content="">`)
		drawsQROf(t, hubtest.URL+"/join/"+id, ada.Browser.Get("/api/qr/join/"+id))
		drawsQROf(t, hubtest.URL+"/t/KX7MHC", ada.Browser.Get("/api/qr/t/kx7mhc"))
		assert.Equal(t, http.StatusNotFound, ada.Browser.Get("/api/qr/join/any%20text").Status)
		assert.Equal(t, http.StatusNotFound, ada.Browser.Get("/api/qr/t/any%20text").Status)
	})
}

func TestLinksUseThePublicURL(t *testing.T) {
	Scenario(t, func(t *testing.T, s *Server) {
		ada := s.Player("Ada")
		id := ada.OK(Invite()).Challenge
		assert.Contains(t, ada.Browser.Get("/").Body, `<meta name="public-url" content="http://party.test:8080">`)
		drawsQROf(t, "http://party.test:8080/join/"+id, ada.Browser.Get("/api/qr/join/"+id))
	}, func(c *hub.Config) { c.PublicURL = " HTTP://Party.test:8080/ " })
}

func TestADamagedLinkLeadsToItsPage(t *testing.T) { Scenario(t, followDamagedLinks) }

func TestADamagedLinkKeepsThePrefix(t *testing.T) {
	Scenario(t, followDamagedLinks, func(c *hub.Config) { c.Prefix = "/games" })
}

func followDamagedLinks(t *testing.T, s *Server) {
	const invite = "/join/ABCDEFGH234567ABCDEFGH2345"
	prefix := s.Config.Prefix
	var arrived string
	s.PassOn(func(r *http.Request) { arrived = r.URL.RequestURI() })
	for clean, damaged := range map[string][]string{
		invite: {
			invite + "/", invite + ".", invite + ").", invite + "/!", invite + "%20", invite + "%E2%80%8B", invite + "%3E", invite + "_",
			"/" + invite, strings.ToLower(invite), strings.ToUpper(invite), invite + "?utm_source=chat&fbclid=x", invite + "&utm_source=chat",
		},
		"/":                                    {"", "/.", "/?gclid=x"},
		"/t":                                   {"/T/"},
		"/t/KX7MHC":                            {"/T/kx7%20mhc", "/t/kx7-mhc).", "/t/KX7MHC%20tonight"},
		"/tournament/TABCDEFGH234567AB/screen": {"/tournament/tabcdefgh234567ab/Screen/"},
		"/watch":                               {"/watch/", "/Watch,"},
		"/play/tetris":                         {"/Play/Tetris/"},
		"/?profile=2":                          {"/?profile=2).", "/?profile=2?utm_medium=x", "/?utm_medium=x&Profile=2"},
		"/watch?ticket=a.b":                    {"/watch/?ticket=a.b&si=x"},
	} {
		for _, link := range damaged {
			assert.Equal(t, http.StatusOK, s.Browser().Get(prefix+link).Status, link)
			assert.Equal(t, prefix+clean, arrived, link)
		}
	}
}
