package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/throwdown-games/throwdown/engine"
)

// maxRecord is several times the longest record that a server writes.
const maxRecord = 64 << 20

type verifyCommand struct {
	Source string `arg:"" name:"FILE|URL" help:"A record's file, its address under /api/records/ or its replay page; - reads standard input."`
}

func (*verifyCommand) Help() string {
	return "Example:\n\n  throwdown verify http://127.0.0.1:8080/api/records/K3XF7AB2CDQ4MZ6P"
}

func (c *verifyCommand) Run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	source, err := openRecord(ctx, strings.TrimSpace(c.Source))
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	verdict, err := verify(source)
	if err != nil {
		return errors.New(printable(err.Error()))
	}
	fmt.Println(verdict)
	return nil
}

// recordLink matches the path of a replay or a record, in any letter case and with what a sentence leaves after it.
var recordLink = regexp.MustCompile(`(?i)^(.*)/(?:replay|api/records)/([a-z0-9]+)[^\pL\pN]*$`)

func openRecord(ctx context.Context, source string) (io.ReadCloser, error) {
	address, err := url.Parse(source)
	switch {
	case source == "-":
		return os.Stdin, nil
	case err != nil || (address.Scheme != "http" && address.Scheme != "https"):
		return os.Open(source) //nolint:gosec // the user names the file
	}
	if link := recordLink.FindStringSubmatch(address.Path); link != nil {
		address.Path = link[1] + "/api/records/" + strings.ToUpper(link[2])
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("%s has no record to give: %d %s", address.Redacted(), response.StatusCode, http.StatusText(response.StatusCode))
	}
	return response.Body, nil
}

func verify(source io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(source, maxRecord+1))
	if err != nil {
		return "", err
	}
	if len(text) > maxRecord {
		return "", fmt.Errorf("a record has at most %d MiB", maxRecord>>20)
	}
	var record engine.Record
	if err := json.Unmarshal(text, &record); err != nil {
		return "", fmt.Errorf("this is not a record, which is JSON in UTF-8 with no byte order mark: %w", err)
	}
	for _, game := range games(0) {
		if game.Info().Name == record.Game {
			if err := record.Verify(game); err != nil {
				return "", fmt.Errorf("not confirmed: %w", err)
			}
			return confirmation(game.Info(), &record), nil
		}
	}
	return "", fmt.Errorf("this is not a record of a game that throwdown ships: its game is %.40q", record.Game)
}

func confirmation(game engine.Info, record *engine.Record) string {
	outcome := "it ended with no winner"
	if winner := record.Result.Winner; winner != "" {
		outcome = fmt.Sprintf("%q (seat %s) won", record.Players[winner].Name, winner)
	} else if len(record.Players) == 1 {
		outcome = "it ended as recorded"
	}
	return fmt.Sprintf("Confirmed: replayed %d inputs of %s, and %s.", len(record.Inputs), game.Title, outcome)
}

// printable keeps a file's text from acting on the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if strconv.IsPrint(r) {
			return r
		}
		return '?'
	}, text)
}
