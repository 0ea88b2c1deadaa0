package gametest

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/throwdown-games/throwdown/engine"
)

var (
	gameInterfaces  = []reflect.Type{reflect.TypeFor[engine.BotPlayer]()}
	stateInterfaces = []reflect.Type{
		reflect.TypeFor[engine.Awaiter](), reflect.TypeFor[engine.Scorer](), reflect.TypeFor[engine.Leaver](),
		reflect.TypeFor[engine.Joiner](), reflect.TypeFor[engine.Eliminator](), reflect.TypeFor[engine.Ranker](),
		reflect.TypeFor[engine.Explainer](), reflect.TypeFor[engine.Timer](),
	}
)

// checkMethods finds a method that is named like an optional one, but would never be called.
func checkMethods(game engine.Game, state engine.State) error {
	if _, misplaced := state.(engine.BotPlayer); misplaced {
		if _, placed := game.(engine.BotPlayer); !placed {
			return errors.New("the method Bot belongs on the game, not on its state")
		}
	}
	return errors.Join(nearMiss(reflect.TypeOf(game), gameInterfaces), nearMiss(reflect.TypeOf(state), stateInterfaces))
}

func nearMiss(own reflect.Type, interfaces []reflect.Type) error {
	for _, optional := range interfaces {
		if own.Implements(optional) {
			continue
		}
		var wanted []string
		named := false
		for method := range optional.Methods() {
			_, byValue := own.MethodByName(method.Name)
			_, byPointer := reflect.PointerTo(own).MethodByName(method.Name)
			named = named || byValue || byPointer
			wanted = append(wanted, method.Name+" "+method.Type.String())
		}
		if named {
			return fmt.Errorf("%v is no %v, so its method of that name is never called; give it %q, or rename the method", own, optional, wanted)
		}
	}
	return nil
}
