package play_test

import (
	"testing"
	"time"

	. "github.com/throwdown-games/throwdown/hub/internal/rig"
)

func TestARematchNeedsBothPlayers(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := s.Match()
		ada.Refused("not_allowed", Start(room))
		ada.Refused("not_allowed", Restart(room))
		WinRounds(3, room, ada, bo)
		ada.Refused("not_allowed", Restart(room))

		bo.OK(Start(room))
		bo.OK(Start(room))
		ada.Sees(room, `{"status":"over","seats":{"a":{"rematch":null},"b":{"rematch":true}}}`)
		ada.OK(Start(room))
		bo.Sees(room, `{"status":"playing","you":"b","winner":null,"seats":{"a":{"rematch":null},"b":{"rematch":null}},
			"state":{"round":1,"scores":{"a":0,"b":0},"first_to":3,"last":null}}`)

		Pass(11 * time.Minute)
		bo.Has("me", `{"rooms":{%q:{"over":null}}}`, room)
		WinRounds(3, room, bo, ada)
		ada.Has(room, `{"status":"over","winner":"b"}`)
	})
}

// offered returns a match that Ada has won 3-0, and in which she offers a rematch.
func offered(s *Server) (ada, bo *Tab, room string) {
	ada, bo, room = s.Match()
	WinRounds(3, room, ada, bo)
	ada.OK(Start(room))
	bo.Sees(room, adaOffers)
	return ada, bo, room
}

const (
	adaOffers  = `{"status":"over","seats":{"a":{"rematch":true},"b":{"rematch":null}}}`
	noneOffers = `{"status":"over","seats":{"a":{"rematch":null},"b":{"rematch":null}}}`
	boOffers   = `{"status":"over","winner":"a","seats":{"a":{"rematch":null},"b":{"rematch":true}},"state":{"scores":{"a":3,"b":0}}}`
)

func TestAnOfferReachesAnOpponentWhoDoesNotWatchAndCanBeWithdrawn(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := offered(s)
		elsewhere := bo.NewTab()
		elsewhere.Sees("me", `{"rooms":{%q:{"over":true,"rematch":{%q:true,%q:null}}}}`, room, ada.ID, bo.ID)
		s.Spectator(room).Refused("not_allowed", Withdraw(room))
		bo.OK(Withdraw(room))
		bo.Has(room, adaOffers)

		ada.OK(Withdraw(room))
		ada.Has(room, noneOffers)
		elsewhere.Sees("me", `{"rooms":{%q:{"over":true,"rematch":null}}}`, room)
		bo.OK(Start(room))
		bo.Has(room, boOffers)
	})
}

func TestAnOfferLapsesWhenItsMakerGoes(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := offered(s)
		ada.Drop()
		Pass(time.Second - Instant)
		ada = ada.NewTab()
		ada.OK(Watch(room))
		Pass(2 * Grace)
		bo.Has(room, adaOffers)

		ada.Drop()
		Pass(time.Second)
		bo.Sees(room, noneOffers)
		bo.Sees("me", `{"rooms":{%q:{"rematch":null}}}`, room)
	})
}

func TestNoRematchBeginsWithoutThePlayerWhoOfferedIt(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := offered(s)
		ada.Drop()
		bo.Sees(room, `{"seats":{"a":{"away":true,"rematch":true}}}`)
		bo.OK(Start(room))
		Pass(2 * Grace)
		bo.Has(room, boOffers)
	})
}

func TestAnOfferOutlastsARestartByTheGraceTime(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		_, bo, room := offered(s)
		s.Restart()
		bo = bo.NewTab()
		bo.OK(Watch(room))
		Pass(Grace - time.Second)
		bo.Has(room, adaOffers)
		Pass(time.Second)
		bo.Sees(room, noneOffers)
	})
}

func TestAnOfferLapsesWhenItsMakersLinkIsCutWithoutAWord(t *testing.T) {
	Scenario(t, func(_ *testing.T, s *Server) {
		ada, bo, room := offered(s)
		Pass(10 * time.Second)
		bo.Has(room, adaOffers)
		ada.Stall()
		bo.SeesWithin(7*time.Second, room, noneOffers)
		bo.OK(Start(room))
		bo.Has(room, boOffers)
	})
}
