package core

import "github.com/throwdown-games/throwdown/client/wire"

// Phase is how far a room's game has come. It is the status in every view.
type Phase = wire.Status

// SeatState is where a player stands. Whether they are connected is no part of it.
type SeatState string

// The states of a seat.
const (
	Expected SeatState = "expected" // has yet to come
	Waiting  SeatState = "waiting"  // for the host to begin a game
	Seated   SeatState = "seated"
	Out      SeatState = "out"      // of this game, and may play the next game
	Offering SeatState = "offering" // a rematch
	Left     SeatState = "left"
)

// Mode is whether this copy of the room is in charge of it.
type Mode string

// The modes of a room.
const (
	Serving  Mode = "serving"
	Held     Mode = "held"     // until a write shows that no other node has taken it; its clocks stand
	Closed   Mode = "closed"   // it leaves memory once its last save has succeeded
	Stopping Mode = "stopping" // or has been tried
)

type trigger int

const (
	begin trigger = iota
	pause
	resume
	end

	arrive
	forfeit
	offer
	withdraw
	leave
	rejoin
	dropIn
	regroup

	doubt
	confirm
	shut
	stop
)

type edge struct {
	from any
	on   trigger
}

// transitions is every change of state that there is. A trigger that is not listed for a state leaves it as it is.
var transitions = map[edge]any{
	{wire.Ready, begin}:   wire.Playing,
	{wire.Playing, pause}: wire.Paused,
	{wire.Playing, end}:   wire.Over,
	{wire.Paused, resume}: wire.Playing,
	{wire.Paused, end}:    wire.Over,
	{wire.Over, begin}:    wire.Playing,

	{Expected, arrive}:   Seated,
	{Expected, forfeit}:  Out,
	{Expected, end}:      Out,
	{Expected, leave}:    Left,
	{Waiting, begin}:     Seated,
	{Waiting, dropIn}:    Seated,
	{Waiting, leave}:     Left,
	{Seated, regroup}:    Waiting,
	{Seated, forfeit}:    Out,
	{Seated, offer}:      Offering,
	{Seated, leave}:      Left,
	{Out, offer}:         Offering,
	{Out, leave}:         Left,
	{Out, dropIn}:        Seated,
	{Out, regroup}:       Waiting,
	{Offering, withdraw}: Seated,
	{Offering, begin}:    Seated,
	{Offering, leave}:    Left,
	{Left, rejoin}:       Out,

	{Serving, doubt}: Held,
	{Serving, shut}:  Closed,
	{Serving, stop}:  Stopping,
	{Held, confirm}:  Serving,
	{Held, shut}:     Closed,
	{Held, stop}:     Stopping,
	{Closed, stop}:   Stopping,
}

func after[S Phase | SeatState | Mode](from S, on trigger) S {
	if to, changes := transitions[edge{from, on}]; changes {
		return to.(S)
	}
	return from
}

func (s SeatState) inGame() bool { return s == Expected || s == Seated }

func (m Mode) open() bool { return m == Serving || m == Held }
