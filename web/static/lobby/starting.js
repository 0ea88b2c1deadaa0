// The ways to begin a game with others.

/** @import { HostedGame, Screen } from "../types.js" */
import { showError } from "../shell/notices.js";
import { go } from "../shell/router.js";

/** How many sit at a table that bots have filled, if the game allows it. */
const TABLE = 4;

/** Such as "2 to 8 players". @param {HostedGame} game */
export function describeSeats({ seats, min_seats = seats }) {
  return `${min_seats === seats ? seats : `${min_seats} to ${seats}`} players`;
}

/**
 * Makes an invite or, for a game with a range of seats, a room, and goes there.
 * @param {Screen} screen @param {string} [game] @param {Record<string, number>} [options]
 */
export function invitePlayers({ server, signal }, game, options) {
  return server
    .request("challenge", { game, options })
    .then(
      ({ challenge, topic }) => signal.aborted || go(topic ? `match/${topic}` : `join/${challenge}`),
      showError,
    );
}

/**
 * Makes a room, seats bots in it and starts. If a step fails, the player finds the room as it stands.
 * @param {Screen} screen @param {string} game @param {HostedGame} hosted @param {Record<string, number>} [options]
 */
export async function playBots({ server, signal }, game, { seats = 0, min_seats = 0 }, options) {
  const made = await server.request("challenge", { game, options }).catch(showError);
  if (!made) return;
  const room = server.watch(made.topic, () => {});
  const bots = Math.min(seats, Math.max(min_seats, TABLE)) - 1;
  await Promise.all([...Array(bots).fill("add_bot"), "start"].map((op) => room.request(op))).catch(showError);
  if (!signal.aborted) go(`match/${made.topic}`);
  room.stop();
}
