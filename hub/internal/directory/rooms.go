package directory

import (
	"sync"

	"github.com/throwdown-games/throwdown/hub/internal/room"
)

// Send hands a request to a room, whose loop is started if it is not in memory. It does not wait.
func (d *Directory) Send(roomID string, request *room.Request) {
	d.tell(func() {
		r, live := d.rooms[roomID]
		switch {
		case d.stopping:
			request.Refuse(room.ErrStopped)
			return
		case !live:
			r = room.New(roomID, d.env, d)
			d.rooms[roomID] = r
			d.env.Metrics.Rooms.Inc()
			d.loops.Add(1)
		}
		r.Post(request)
	})
}

// Idle implements [room.Keeper].
func (d *Directory) Idle(r *room.Room, mark uint64) {
	d.tell(func() {
		if d.rooms[r.ID()] == r && r.Retire(mark) {
			d.drop(r)
		}
	})
}

// Ended implements [room.Keeper].
func (d *Directory) Ended() { d.loops.Done() }

func (d *Directory) drop(r *room.Room) {
	delete(d.rooms, r.ID())
	d.env.Metrics.Rooms.Dec()
	d.setListing(r.ID(), room.Listing{})
}

// List implements [room.Keeper].
func (d *Directory) List(r *room.Room, listing room.Listing) {
	d.tell(func() {
		if d.rooms[r.ID()] == r {
			d.setListing(r.ID(), listing)
		}
	})
}

// FreezeRooms returns once no game can change any more. Each then saves itself, which AwaitRooms waits for.
func (d *Directory) FreezeRooms() {
	var frozen sync.WaitGroup
	d.ask(func() {
		d.stopping = true
		for _, r := range d.rooms {
			frozen.Add(1)
			r.Stop(frozen.Done)
			d.drop(r)
		}
	})
	frozen.Wait()
}

// AwaitRooms returns when every room's loop has ended.
func (d *Directory) AwaitRooms() { d.loops.Wait() }
