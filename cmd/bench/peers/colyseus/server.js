// Throwdown's games on Colyseus, for the benchmark: node server.js --port N [--patch-rate MS] [--tick MS]
//
// A patch rate of 0 sends each change at once. Snake sends one patch after each tick, whatever the rate.
import { parseArgs } from "node:util";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Battle } from "./games/battle.js";
import { Rpsls } from "./games/rpsls.js";
import { PER_SECOND, Snake } from "./games/snake.js";
import { Tetris } from "./games/tetris.js";
import { GameRoom } from "./room.js";

const { values: flags } = parseArgs({
  options: {
    port: { type: "string" },
    "patch-rate": { type: "string", default: "50" },
    tick: { type: "string", default: "1000" },
  },
});
const patchRate = Number(flags["patch-rate"]);
const tickRate = Number(flags.tick);

/** Holds the idle connections: Colyseus has none outside a room. */
class Lobby extends Room {}

const server = new Server({
  greet: false,
  // As often as Throwdown pings. The default, every 3 s, would cost it more CPU.
  transport: new WebSocketTransport({ pingInterval: 20_000 }),
});
server.define("tetris", GameRoom, { Game: Tetris, bufferSize: 256, seats: 1, patchRate, tickRate });
server.define("battle", GameRoom, { Game: Battle, bufferSize: 2048, patchRate, tickRate });
server.define("snake", GameRoom, {
  Game: Snake,
  bufferSize: 1024,
  perTick: true,
  tickRate: 1000 / PER_SECOND,
});
server.define("rpsls", GameRoom, { Game: Rpsls, bufferSize: 128, seats: 2, patchRate });
server.define("lobby", Lobby);
await server.listen(Number(flags.port), "127.0.0.1", 4096);
