package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"github.com/throwdown-games/throwdown/hub/cluster"
)

// natsFlags say how to reach a cluster.
type natsFlags struct {
	URLs     string `name:"nats" placeholder:"URLS" help:"The cluster's NATS servers, with commas between. A URL may hold user:password@ or token@."`
	Name     string `name:"nats-name" default:"throwdown" help:"The cluster's name, which begins its buckets and subjects."`
	Replicas int    `name:"nats-replicas" placeholder:"N" help:"Copies of each item; by default 3, or 1 on a lone NATS server."`
	Creds    string `name:"nats-creds" placeholder:"FILE" help:"A NATS user's .creds file."`
	CA       string `name:"nats-ca" placeholder:"FILE" help:"The authority that signed the NATS servers' certificates, as PEM."`
	Cert     string `name:"nats-cert" placeholder:"FILE" help:"A client certificate, as PEM."`
	Key      string `name:"nats-key" placeholder:"FILE" help:"The client certificate's key, as PEM."`

	servers []*url.URL // empty without --nats
}

const maxReplicas = 5 // JetStream's limit

// parse checks the flags. A node that was meant for a cluster must never start alone instead.
func (f *natsFlags) parse(command *kong.Context) (err error) {
	typed := slices.ContainsFunc(command.Path, func(p *kong.Path) bool { return p.Flag != nil && strings.HasPrefix(p.Flag.Name, "nats") })
	f.servers, err = parseNATSURLs(f.URLs)
	if err != nil {
		return err
	}
	f.Name = cmp.Or(strings.ToLower(strings.TrimSpace(f.Name)), "throwdown")
	switch {
	case len(f.servers) == 0 && (typed || f.URLs+f.Creds+f.CA+f.Cert+f.Key != ""):
		return errNoNATS
	case f.Replicas < 0 || f.Replicas > maxReplicas:
		return fmt.Errorf("--nats-replicas must be from 1 to %d", maxReplicas)
	case (f.Cert == "") != (f.Key == ""):
		return errors.New("--nats-cert and --nats-key go together")
	}
	return nil
}

var errNoNATS = errors.New("--nats must name a server, such as nats://127.0.0.1:4222")

// parseNATSURLs quotes nothing in its errors, as any part of a bad URL may be a secret.
func parseNATSURLs(list string) (servers []*url.URL, _ error) {
	for i, text := range strings.Split(list, ",") {
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		bare := !strings.Contains(text, "://")
		if bare {
			text = "nats://" + text
		}
		server, err := url.Parse(strings.TrimSuffix(text, "/"))
		// A bare URL with a user in it may be the rest of a password that has a comma.
		if err != nil || !isNATSServer(server) || (bare && i > 0 && server.User != nil) {
			return nil, fmt.Errorf("--nats: URL %d is not like nats://HOST:PORT, tls://HOST:PORT or wss://HOST:PORT; "+
				"put commas between URLs, and percent-encode any of , / ? # %% or a space in a password or token", i+1)
		}
		servers = append(servers, server)
	}
	return servers, nil
}

func isNATSServer(u *url.URL) bool {
	_, portErr := strconv.ParseUint(u.Port(), 10, 16)
	pathFits := u.Path == "" || (strings.HasPrefix(u.Scheme, "ws") && !strings.Contains(u.Path, "@"))
	return slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) && u.Hostname() != "" &&
		(u.Port() == "" || portErr == nil) && pathFits && u.RawQuery+u.Fragment == ""
}

// String names the cluster and its servers, without passwords or tokens.
func (f *natsFlags) String() string {
	var servers []string
	for _, server := range f.servers {
		servers = append(servers, server.Scheme+"://"+server.Host)
	}
	return fmt.Sprintf("the cluster %q at %s", f.Name, strings.Join(servers, ","))
}

// withoutSecrets hides the passwords and tokens of URLs that a message quotes.
func withoutSecrets(message string) string {
	return regexp.MustCompile(`[^\s"]+@`).ReplaceAllString(message, "***@")
}

// config reads the files once, so that a bad one is named even while NATS is down.
func (f *natsFlags) config() (cluster.Config, error) {
	var urls []string
	for _, server := range f.servers {
		urls = append(urls, strings.ReplaceAll(server.String(), ",", "%2C"))
	}
	config := cluster.Config{URL: strings.Join(urls, ","), Name: f.Name, Replicas: f.Replicas}
	for _, file := range []struct {
		name, wanted string
		option       nats.Option
	}{
		{f.Creds, "--nats-creds needs a .creds file, with a user's JWT and seed", credentials(f.Creds)},
		{f.CA, "--nats-ca needs a PEM certificate", nats.RootCAs(f.CA)},
		{f.Cert, "--nats-cert and --nats-key need a PEM certificate and its unencrypted PEM key", nats.ClientCert(f.Cert, f.Key)},
	} {
		if file.name == "" {
			continue
		}
		if err := file.option(&nats.Options{}); err != nil {
			return config, fmt.Errorf("%s: %w", file.wanted, err)
		}
		config.Options = append(config.Options, file.option)
	}
	return config, nil
}

// credentials is [nats.UserCredentials] with a check, as that sends the whole of a file in which it finds no JWT.
func credentials(file string) nats.Option {
	return func(options *nats.Options) error {
		content, err := os.ReadFile(file) //nolint:gosec // the operator names it
		if err != nil {
			return err
		}
		if jwt, _ := nkeys.ParseDecoratedJWT(content); !strings.HasPrefix(jwt, "eyJ") || jwt == string(content) {
			return fmt.Errorf("%s has no JWT between BEGIN and END lines that end without spaces", file)
		}
		if _, err := nkeys.ParseDecoratedUserNKey(content); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		return nats.UserCredentials(file)(options)
	}
}
