package main

import (
	"cmp"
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
		setting, ours := strings.CutPrefix(name, envPrefix+"_")
		if !ours {
			continue
		}
		value = cmp.Or(textfile.Trim(value), meaningOfEmpty(setting))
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
		if !slices.Contains(names, flag.Name) || strings.TrimSpace(flag.Target.String()) != "" {
			continue
		}
		if value := meaningOfEmpty(strings.ToUpper(flag.Name)); value != "" {
			flag.Target.SetString(value)
		} else {
			err = errors.Join(err, flag.Reset())
		}
	}
	return err
}

// meaningOfEmpty returns the value that an empty setting stands for, or "" if it counts as unset.
// The first release took an empty data folder for the current one, so a store there is still found.
func meaningOfEmpty(setting string) string {
	if _, err := os.Stat(storeFile); setting == "DATA" && err == nil {
		return "."
	}
	return ""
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
