package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
)

const identityVersion = 1

// identities is the format of [Options.IdentityFile].
type identities struct {
	Version int `json:"version"`
	// Servers holds each server's cookies, by name.
	Servers map[string]map[string]string `json:"servers"`
}

// savingIdentity keeps clients that share a file from dropping each other's servers.
var savingIdentity sync.Mutex

func readIdentities(path string) (identities, error) {
	text, err := os.ReadFile(filepath.Clean(path))
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(text) == 0) {
		return identities{Version: identityVersion, Servers: map[string]map[string]string{}}, nil
	}
	var file identities
	if err != nil {
		return file, fmt.Errorf("cannot read the identity file: %w", err)
	}
	err = json.Unmarshal(text, &file)
	if err != nil || file.Version != identityVersion || file.Servers == nil {
		return file, fmt.Errorf("%s is not an identity file of version %d; move it away to play as someone new", path, identityVersion)
	}
	return file, nil
}

func (d *dialer) loadIdentity() error {
	if d.IdentityFile == "" {
		return nil
	}
	file, err := readIdentities(d.IdentityFile)
	maps.Copy(d.cookies, file.Servers[d.server])
	return err
}

func (d *dialer) saveIdentity() error {
	if d.IdentityFile == "" {
		return nil
	}
	savingIdentity.Lock()
	defer savingIdentity.Unlock()
	file, err := readIdentities(d.IdentityFile)
	if err != nil {
		return err
	}
	file.Servers[d.server] = d.cookies
	if err := replaceFile(d.IdentityFile, file); err != nil {
		return fmt.Errorf("cannot save the identity file: %w", err)
	}
	return nil
}

// replaceFile writes the whole file or nothing, for its owner's eyes only.
func replaceFile(path string, file identities) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".identity-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if err := errors.Join(json.NewEncoder(draft).Encode(file), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
