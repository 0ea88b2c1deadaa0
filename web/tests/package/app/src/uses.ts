// Only tsc reads this file. It fails unless each marked line is an error, and no other is.
import { connect, embed, type Tournament } from "@throwdown-games/client";

const server = connect({ token: async () => "secret", storage: sessionStorage, WebSocket });
embed(document.createElement("iframe"), { url: "/games/" });
server.watch("me", (me) => Object.values(me.rooms).map((room) => room.result?.winner));
server.watch("lobby", (lobby) => lobby.online + 1);
server.watch("id", (tournament: Tournament) => tournament.standings);
server.watch<{ round: number }, { rows: number }>("id", (room, [event]) => room.state.round + event.rows);

// @ts-expect-error: the game's view has no such field
server.watch<{ round: number }>("id", (room) => room.state.score);
// @ts-expect-error: nor here
server.open<{ round: number }>("rps", (room) => room.state.score);
// @ts-expect-error: a game's view is unknown until it is named
server.watch("id", (room) => room.state.round);
// @ts-expect-error: only a room has seats
server.watch("me", (me) => me.seats);
// @ts-expect-error: there is no such status
server.open("rps", (room) => room.status === "finished");
// @ts-expect-error: there is no such op
server.request("chalenge");
// @ts-expect-error: there is no such field
server.request("act", { mvoe: "rock" });
// @ts-expect-error: there is no such option
connect({ uri: "http://127.0.0.1:8080" });
// @ts-expect-error: it takes an iframe
embed(document.createElement("div"), { url: "/games/" });
