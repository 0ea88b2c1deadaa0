package server

import (
	"net"
	"strings"

	"rsc.io/qr"
)

// lanURL returns the address at which other machines reach a listener, or "" if they cannot.
func lanURL(listening net.TCPAddr, own []net.IP) string {
	if listening.IP.IsUnspecified() {
		listening.IP = likeliestForLAN(own)
	}
	if listening.IP == nil || listening.IP.IsLoopback() {
		return ""
	}
	return "http://" + listening.String()
}

// likeliestForLAN prefers home routers' ranges to those that containers and VPNs tend to use, and IPv4 to IPv6.
func likeliestForLAN(own []net.IP) net.IP {
	for _, prefix := range []string{"192.168.", "10.", "172.", ""} {
		for _, ip := range own {
			if ip.To4() != nil && ip.IsGlobalUnicast() && strings.HasPrefix(ip.String(), prefix) {
				return ip
			}
		}
	}
	for _, ip := range own {
		if ip.IsGlobalUnicast() {
			return ip
		}
	}
	return nil
}

// ownAddresses returns the addresses of the interfaces that are running. One that cannot be read is left out.
func ownAddresses() (own []net.IP) {
	interfaces, _ := net.Interfaces()
	for _, device := range interfaces {
		addrs, _ := device.Addrs()
		for _, addr := range addrs {
			if network, isIP := addr.(*net.IPNet); isIP && device.Flags&net.FlagRunning != 0 {
				own = append(own, network.IP)
			}
		}
	}
	return own
}

// textQR draws a QR code, two modules to a character. The light modules are
// the ink, as suits a dark terminal; phones read the inverse too.
func textQR(link string) string {
	code, err := qr.Encode(link, qr.L)
	if err != nil {
		return ""
	}
	const quietZone = 2
	blocks := map[[2]bool]string{{false, false}: "█", {false, true}: "▀", {true, false}: "▄", {true, true}: " "}
	var text strings.Builder
	for y := -quietZone; y < code.Size+quietZone; y += 2 {
		for x := -quietZone; x < code.Size+quietZone; x++ {
			text.WriteString(blocks[[2]bool{code.Black(x, y), code.Black(x, y+1)}])
		}
		text.WriteString("\n")
	}
	return text.String()
}
