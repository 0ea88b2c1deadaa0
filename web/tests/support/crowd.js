// Players who go on by themselves, and a count of what they scored that does not ask the tournament.

import { setTimeout as pause } from "node:timers/promises";
import { onReceived } from "./frames.js";
import { launch } from "./launch.js";
import { startRelay } from "./relay.js";

/** A step that the next screen overtakes is simply left out. */
const STEP = { timeout: 2000 };

export async function pickAShape(page) {
  const shapes = await page.locator(".picks:visible button[aria-disabled=false]").all();
  await shapes[Math.floor(Math.random() * shapes.length)]?.click(STEP).catch(() => {});
}

/** Has a page make a move about once a second. Returns what stops it. */
export function keepPlaying(page, move) {
  let playing = true;
  const loop = (async () => {
    while (playing) {
      await move(page);
      await pause(1200); // longer than the pause that a page wants after its screen has changed
    }
  })();
  return () => {
    playing = false;
    return loop;
  };
}

/** Collects the id of every record that a bot or a page is told of. */
export function startLedger(server) {
  const ids = new Set();
  const note = (text) => {
    for (const [, id] of text.matchAll(/"record":"([^"]+)"/g)) ids.add(id);
  };

  function overhear(socket) {
    let tail = "";
    socket.on("data", (chunk) => {
      note(tail + chunk);
      tail = (tail + chunk).slice(-100);
    });
  }

  return {
    /** A `before` for visit. */
    before: (page) => page.on("websocket", (socket) => onReceived(socket, note)),

    /** Runs `throwdown bots --enter`. Returns what stops it. */
    async enterBots(code, count) {
      const relay = await startRelay(server, { overhear, plain: true });
      const args = ["bots", relay.url, "--enter", code, "--count", `${count}`];
      const bots = await launch(process.env.THROWDOWN_TEST_BINARY, args);
      return () => bots.stop().then(relay.close);
    },

    /** Fetches the records that have been heard of. */
    async records() {
      const records = [];
      for (const id of ids) records.push(await (await fetch(`${server}/api/records/${id}`)).json());
      return records;
    },
  };
}

/** Scores records as docs/rules.md says, by player id. */
export function addUp(records) {
  const totals = {};
  for (const { players, result } of records) {
    for (const [seat, { id }] of Object.entries(players)) {
      const others = Object.entries(result.ranks).filter(([other]) => other !== seat);
      const below = others.filter(([, rank]) => rank > result.ranks[seat]).length;
      const level = others.filter(([, rank]) => rank === result.ranks[seat]).length;
      totals[id] ??= { points: 0, played: 0, wins: 0 };
      totals[id].points += 2 * below + (result.reason === "abandoned" ? 0 : level);
      totals[id].played += 1;
      totals[id].wins += Number(result.winner === seat);
    }
  }
  return totals;
}
