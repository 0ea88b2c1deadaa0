package server

import (
	"crypto/x509"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheBannerGivesOnlyAddressesThatTheCertificateIsGoodFor(t *testing.T) {
	own, lan := certifiedOrigins(&x509.Certificate{DNSNames: []string{"*.a.example", "a.example"}}, "http://127.0.0.1:443", "http://192.168.1.7:443")
	assert.Equal(t, []string{"https://a.example", ""}, []string{own, lan})

	home := &x509.Certificate{DNSNames: []string{"a.example"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv4(192, 168, 1, 7)}}
	own, lan = certifiedOrigins(home, "http://127.0.0.1:8443", "http://192.168.1.7:8443")
	assert.Equal(t, []string{"https://127.0.0.1:8443", "https://192.168.1.7:8443"}, []string{own, lan})
}
