// Package names checks usernames and makes up the first one.
package names

import (
	"crypto/sha256"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/throwdown-games/throwdown/client/wire"
)

// line is a kind of text that players choose and others see.
type line struct {
	noun                    string
	maxCharacters, maxBytes int
	code                    wire.Code
}

// Deleted is what a deleted player is called.
const Deleted = "Deleted player"

// Clean returns a name as it is kept and shown, or says what is wrong with it.
func Clean(typed string) (string, error) { return line{"name", 24, 256, wire.ErrBadName}.clean(typed) }

// CleanTitle is Clean for a tournament's title.
func CleanTitle(typed string) (string, error) {
	return line{"title", 60, 640, wire.ErrBadRequest}.clean(typed)
}

func (l line) clean(typed string) (string, error) {
	name := norm.NFC.String(strings.TrimSpace(strings.ToValidUTF8(typed, "\uFFFD")))
	switch {
	case uniseg.GraphemeClusterCount(name) > l.maxCharacters:
		return "", l.code.Errorf("A %s can have at most %d characters.", l.noun, l.maxCharacters)
	case len(name) > l.maxBytes:
		return "", l.code.Errorf("A %s can take at most %d bytes. Use fewer emoji or accents.", l.noun, l.maxBytes)
	case strings.ContainsFunc(name, Disruptive):
		return "", l.code.Errorf("A %s cannot hold line breaks, control characters or direction overrides.", l.noun)
	case !strings.ContainsFunc(name, visible):
		return "", l.code.Errorf("A %s needs at least one visible character.", l.noun)
	}
	return name, nil
}

// Disruptive reports whether a character would break or reorder the line that it is shown in.
func Disruptive(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

func visible(r rune) bool {
	const brailleBlank = '\u2800'
	return r != brailleBlank && !unicode.In(r, unicode.Z, unicode.Cf, unicode.M, unicode.Other_Default_Ignorable_Code_Point)
}

// Fold returns the form in which names are compared, whatever their letter case.
func Fold(name string) string {
	return norm.NFC.String(cases.Fold().String(strings.TrimSpace(name)))
}

// Changing these lists renames every player who has never done anything.
var (
	adjectives = strings.Fields(`Amber Bold Brave Breezy Bright Calm Cheery Clever Cosmic Curious Daring Dapper Eager Fancy Fleet Gentle
		Golden Happy Jolly Keen Lively Lucky Mellow Merry Mighty Nimble Plucky Quick Sly Sunny Swift Witty`)
	animals = strings.Fields(`Badger Beaver Bison Crane Dingo Falcon Ferret Finch Fox Gecko Heron Ibex Jaguar Koala Lemur Lynx
		Marmot Moose Newt Ocelot Otter Owl Panda Puffin Quokka Raven Robin Seal Tapir Toucan Walrus Wombat`)
)

// Masked returns what stands for a name that a tournament's host has reset.
func Masked(playerID, name string) string {
	if name == Deleted {
		return name
	}
	return Generated(playerID)
}

// Generated returns the name that a player has until they choose one. It
// follows from the id, so a visitor needs nothing stored.
func Generated(playerID string) string {
	sum := sha256.Sum256([]byte(playerID))
	return adjectives[int(sum[0])%len(adjectives)] + " " + animals[int(sum[1])%len(animals)]
}
