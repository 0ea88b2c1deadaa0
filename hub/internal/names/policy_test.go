package names_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/names"
)

func TestRefusedWords(t *testing.T) {
	for listed, c := range map[string]struct{ refused, allowed []string }{
		"rat": {
			[]string{"rat", "RAT", "rAt", "Big Rat", "BigRat", "rat99", "r.a.t", "R A T", "x_rat_x", "ｒａｔ", "𝐫𝐚𝐭", "Rät", "ra\u200bt", "r❤a❤t", "ra-t"},
			[]string{"Ratna", "Murat", "Pirate", "Sara Tan", "RATS", "Ra T.", "rt"},
		},
		" Bad Égg ": {[]string{"badegg", "bad-egg", "a BAD EGG", "b a d e g g"}, []string{"bad", "egg", "Sinbad Egg"}},
		"rat*":      {[]string{"Rats", "Big Ratna"}, []string{"Murat"}},
		"*rat*":     {[]string{"xxratxx", "Sara Tan"}, []string{"tar"}},
		"straße":    {[]string{"STRASSE"}, nil},
		"bøb":       {[]string{"BOB", "BØB"}, []string{"Bobby"}},
		"крыса":     {[]string{"Злая КРЫСА"}, []string{"Крысанов"}},
		"バカ":        {[]string{"大バカ者", "ﾊﾞｶ"}, []string{"ハカセ"}},
		"कम":        {[]string{"कम"}, []string{"काम", "कमी"}},
		"r@$":       {[]string{"xR@$x"}, []string{"R", "R 2"}},
		"💩":         {[]string{"a💩b"}, []string{"a🙂b"}},
		" * ":       {nil, []string{"Ada", "*"}},
	} {
		policy := names.NewPolicy(false, []string{listed})
		for _, name := range c.refused {
			_, err := policy.Name(name)
			require.ErrorIs(t, err, wire.ErrBadName, "%q in %q", listed, name)
		}
		for _, name := range c.allowed {
			assert.NoError(t, policy.CheckText(name), "%q in %q", listed, name)
		}
	}
}
