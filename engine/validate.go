package engine

import (
	"errors"
	"fmt"
	"time"
)

// Validate returns an error if the fields of a game's [Info] contradict each other. Its text follows the game's name.
func Validate(game Game) error {
	info := game.Info()
	_, hasBot := game.(BotPlayer)
	switch {
	case info.Seats < 0 || info.Seats == 1 || info.Seats > len(seatLetters) || (info.Seats == 0 && !info.Solo):
		return errors.New("must have 2 to 26 seats, or be solo, or both")
	case info.MinSeats != 0 && (info.MinSeats < 2 || info.MinSeats > info.Seats):
		return errors.New("needs a MinSeats from 2 to its Seats, or none")
	case info.Tick < 0:
		return errors.New("has a negative tick")
	case info.PerFrame && info.Tick < 16*time.Millisecond:
		return errors.New("is PerFrame, so it needs a Tick of a 60th of a second or more")
	case info.Batch < 0 || info.Batch > 100*time.Millisecond:
		return errors.New("needs a Batch of at most 100 ms, or none")
	case info.Absence < Usual || info.Absence > BotPlays:
		return errors.New("has an unknown Absence")
	case info.Absence == BotPlays && !hasBot:
		return errors.New("has a bot play for the absent, so it needs a Bot method")
	}
	return validateOptions(info)
}

func validateOptions(info Info) error {
	for name, option := range info.Options {
		if option.Arena != 0 && (option.Arena < option.Min || option.Arena > option.Max) {
			return fmt.Errorf("has an Arena for the option %q that is out of its range", name)
		}
	}
	for name, label := range info.Labels {
		option, known := info.Options[name]
		if !known || (label.Choices != nil && len(label.Choices) != option.Max-option.Min+1) {
			return fmt.Errorf("has a label for %q that does not fit an option: it needs a choice for each value, or none", name)
		}
		if label.Off != "" && (option.Min != 0 || option.Default != 0) {
			return fmt.Errorf("can turn the option %q off, so its Min and Default must be 0", name)
		}
	}
	return nil
}
