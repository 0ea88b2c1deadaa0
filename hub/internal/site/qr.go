package site

import (
	"fmt"
	"net/http"
	"strings"

	"rsc.io/qr"
)

// ServeQR serves a link's QR code as an SVG image.
func ServeQR(w http.ResponseWriter, link string) {
	image, err := QR(link)
	if err != nil {
		http.Error(w, "this link is too long for a QR code", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", contentTypes[".svg"])
	w.Header().Set("Cache-Control", "private, no-cache")
	_, _ = fmt.Fprint(w, image) // fails only if the client has gone
}

// QR returns a link's QR code as an SVG image.
func QR(link string) (string, error) {
	code, err := qr.Encode(link, qr.M)
	if err != nil {
		return "", err
	}
	const quietZone = 4
	var modules strings.Builder
	for y := range code.Size {
		for x := range code.Size {
			if code.Black(x, y) {
				fmt.Fprintf(&modules, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
			}
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" shape-rendering="crispEdges">`+
		`<path fill="#fff" d="M0 0h%[1]dv%[1]dH0z"/><path d="%[2]s"/></svg>`, code.Size+2*quietZone, &modules), nil
}
