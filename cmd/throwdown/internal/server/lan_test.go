package server

import (
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"rsc.io/qr"
)

func TestTheLANAddressIsOneThatOthersCanReach(t *testing.T) {
	for _, c := range []struct{ listening, own, want string }{
		{"127.0.0.1", "127.0.0.1 192.168.1.7", ""},
		{"::", "127.0.0.1 fe80::1 169.254.3.3", ""},
		{"::", "127.0.0.1 172.17.0.1 10.8.0.2 192.168.1.7", "http://192.168.1.7:8080"},
		{"0.0.0.0", "2001:db8::1 203.0.113.9", "http://203.0.113.9:8080"},
		{"::", "::1 2001:db8::1", "http://[2001:db8::1]:8080"},
		{"10.0.0.5", "192.168.1.7 10.0.0.5", "http://10.0.0.5:8080"},
	} {
		var own []net.IP
		for ip := range strings.FieldsSeq(c.own) {
			own = append(own, net.ParseIP(ip))
		}
		assert.Equal(t, c.want, lanURL(net.TCPAddr{IP: net.ParseIP(c.listening), Port: 8080}, own), "%+v", c)
	}
}

func TestTheTerminalsQRCodeHasEveryModuleOfTheLink(t *testing.T) {
	const link = "http://192.168.1.7:8080"
	code, err := qr.Encode(link, qr.L)
	require.NoError(t, err)
	lines := strings.Split(textQR(link), "\n")
	for y := range code.Size {
		for x := range code.Size {
			inked := strings.ContainsRune([]string{"█▀", "█▄"}[y%2], []rune(lines[y/2+1])[x+2])
			require.Equal(t, !code.Black(x, y), inked, "module %d,%d", x, y)
		}
	}
}
