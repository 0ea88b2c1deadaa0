package main

import (
	"errors"
	"fmt"
	"net/mail"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// tlsFlags say where the server's certificate comes from, if it has one.
type tlsFlags struct {
	Domains      []string `name:"tls-domain" placeholder:"NAME" help:"Serve HTTPS for this name, with a certificate from Let's Encrypt, whose terms you thereby accept."`
	Email        string   `name:"tls-email" placeholder:"ADDRESS" help:"Your address, for the certificate authority."`
	Directory    string   `name:"tls-directory" placeholder:"URL" default:"https://acme-v02.api.letsencrypt.org/directory" help:"The directory of another ACME authority."`
	DirectoryCA  string   `name:"tls-directory-ca" placeholder:"FILE" help:"Who signed that directory's own certificate, as PEM."`
	Cert         string   `name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain, and take it up again when it is renewed."`
	Key          string   `name:"tls-key" placeholder:"FILE" help:"That certificate's key, as PEM."`
	RedirectAddr string   `placeholder:"ADDR" help:"Where to redirect plain HTTP from, or none; by default :80 with --tls-domain."`

	directory *url.URL // set with --tls-domain
}

func (f *tlsFlags) automatic() bool { return len(f.Domains) > 0 }
func (f *tlsFlags) enabled() bool   { return f.automatic() || f.Cert != "" }

func (f *tlsFlags) parse() (err error) {
	for _, text := range []*string{&f.Email, &f.Directory, &f.DirectoryCA, &f.Cert, &f.Key, &f.RedirectAddr} {
		*text = strings.TrimSpace(*text)
	}
	f.Domains, err = parseDomains(f.Domains)
	if err != nil {
		return err
	}
	if strings.EqualFold(f.RedirectAddr, "none") {
		f.RedirectAddr = ""
	} else if f.RedirectAddr == "" && f.automatic() {
		f.RedirectAddr = ":80"
	}
	switch {
	case f.automatic() && f.Cert+f.Key != "":
		return errors.New("--tls-domain gets a certificate by itself, so it cannot go with --tls-cert or --tls-key")
	case f.automatic():
		return f.parseAuthority()
	case (f.Cert == "") != (f.Key == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case f.Email+f.DirectoryCA != "":
		return errors.New("--tls-email and --tls-directory-ca need --tls-domain")
	case f.RedirectAddr != "" && !f.enabled():
		return errors.New("--redirect-addr needs --tls-domain or --tls-cert")
	}
	return nil
}

func (f *tlsFlags) parseAuthority() (err error) {
	f.directory, err = url.Parse(f.Directory)
	if err != nil || f.directory.Scheme != "https" || f.directory.Hostname() == "" {
		return fmt.Errorf("--tls-directory: %q is not an address such as https://ca.example.com/directory", f.Directory)
	}
	if f.Email == "" {
		return nil
	}
	address, err := mail.ParseAddress(f.Email)
	if err != nil {
		return errors.New("--tls-email is not one email address")
	}
	f.Email = address.Address
	return nil
}

// parseDomains returns the names as DNS spells them. One may be pasted from an address bar.
func parseDomains(texts []string) (domains []string, _ error) {
	profile := idna.New(idna.MapForLookup(), idna.BidiRule(), idna.VerifyDNSLength(true))
	for _, text := range texts {
		name := strings.ToLower(strings.TrimSpace(text))
		if name == "" {
			continue
		}
		name = strings.TrimPrefix(strings.TrimPrefix(name, "https://"), "http://")
		name, err := profile.ToASCII(strings.TrimRight(name, "./"))
		if _, notIP := netip.ParseAddr(name); err != nil || notIP == nil || !strings.Contains(name, ".") {
			return nil, fmt.Errorf("--tls-domain: %q is not a name such as games.example.com; it cannot be an IP address, or have a port, a path or a *", text)
		}
		if !slices.Contains(domains, name) {
			domains = append(domains, name)
		}
	}
	return domains, nil
}
