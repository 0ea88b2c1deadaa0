// A toy game on Colyseus, for the benchmark: node server.js --port N [--at-once]
import { parseArgs } from "node:util";
import { Room, Server } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const { values: flags } = parseArgs({
  options: { port: { type: "string" }, "at-once": { type: "boolean" } },
});
const atOnce = flags["at-once"];

const WIDTH = 10;
const HEIGHT = 20;

// Every room holds buffers of this size, and the default is far more than this state needs.
Encoder.BUFFER_SIZE = 1024;

// The driver reads these fields by their position.
const Piece = schema({ x: t.number(), y: t.number(), move: t.number() }, "Piece");

/** A piece that falls once a second, and steps sideways at each move. */
class Game extends Room {
  onCreate() {
    this.state = new Piece({ x: 0, y: 0, move: 0 });
    this.onMessage("move", (client, move) => {
      if (client !== this.player) return;
      this.state.x = (this.state.x + 1) % WIDTH;
      this.state.move = move;
      this.changed();
    });
    this.setSimulationInterval(() => {
      this.state.y = (this.state.y + 1) % HEIGHT;
      this.changed();
    }, 1000);
    // Before the simulation is set, this would start a 60 Hz timer in every room.
    if (atOnce) this.patchRate = null;
  }

  // The first to join plays, and so is also the first to be sent each patch.
  onJoin(client) {
    this.player ??= client;
  }

  changed() {
    if (atOnce) this.broadcastPatch();
  }
}

/** Holds the idle connections: Colyseus has none outside a room. */
class Lobby extends Room {}

const server = new Server({
  greet: false,
  // As often as Throwdown pings. The default, every 3 s, would cost it more CPU.
  transport: new WebSocketTransport({ pingInterval: 20_000 }),
});
server.define("game", Game);
server.define("lobby", Lobby);
await server.listen(Number(flags.port), "127.0.0.1", 4096);
