package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/throwdown-games/throwdown/cmd/throwdown/internal/textfile"
)

const envPrefix = "THROWDOWN"

// tidyEnvironment undoes what templates and env files do to our variables: it takes
// spaces, a CR and a pair of quotes off each value, and unsets those that are then empty.
func tidyEnvironment() (err error) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if !strings.HasPrefix(name, envPrefix+"_") {
			continue
		}
		value = textfile.Trim(value)
		if value == "" && name == envPrefix+"_DATA" && storeIsHere() {
			value = "."
		}
		if value == "" {
			err = errors.Join(err, os.Unsetenv(name))
		} else {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return err
}

// unsetIfEmpty gives each of these flags its variable or its default if it was
// given empty, as --addr="$ADDR" is when ADDR is unset.
func unsetIfEmpty(command *kong.Context, names ...string) (err error) {
	for _, flag := range command.Flags() {
		switch {
		case !slices.Contains(names, flag.Name) || strings.TrimSpace(flag.Target.String()) != "":
		case flag.Name == "data" && storeIsHere():
			flag.Target.SetString(".")
		default:
			err = errors.Join(err, flag.Reset())
		}
	}
	return err
}

// storeIsHere finds the store of the first release, which took an empty data folder for the current one.
func storeIsHere() bool {
	_, err := os.Stat(storeFile)
	return err == nil
}

// explainDataFolder adds the user and the cure to an error that the folder's owner, mode or mount caused.
func explainDataFolder(err error, folder string) error {
	if _, aboutFile := errors.AsType[*fs.PathError](err); !aboutFile {
		return err
	}
	var cure string
	switch {
	case errors.Is(err, syscall.EROFS):
		cure = "mount a writable volume there"
	case errors.Is(err, fs.ErrPermission):
		cure = "make that user the owner of the folder and of the store in it"
	default:
		return err
	}
	return fmt.Errorf("%s cannot write to the data folder %s; %s, or name another with --data: %w", currentUser(), folder, cure, err)
}

// currentUser does without a name, since a container's user often has none.
func currentUser() string {
	if current, err := user.Current(); err == nil {
		return fmt.Sprintf("the user %s (uid %s)", current.Username, current.Uid)
	}
	return fmt.Sprintf("the user with uid %d", os.Getuid())
}
