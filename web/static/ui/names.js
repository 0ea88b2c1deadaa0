/** Returns a short, stable mark that tells players of one name apart, such as "#k3Xf". @param {string} playerId */
export function tag(playerId) {
  return `#${playerId.slice(-4)}`;
}

/**
 * Returns what gives each of these players their tag, or "" if no other has a name that looks the same.
 * @param {Record<string, {name: string}>} players By id. @returns {(playerId: string) => string}
 */
export function tagsAmong(players) {
  /** @param {{name: string}} player */
  const look = ({ name }) => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  const looks = Object.values(players).map(look);
  return (id) => (looks.indexOf(look(players[id])) === looks.lastIndexOf(look(players[id])) ? "" : tag(id));
}

/** Keeps a right-to-left name from reordering our words around it, in plain text. Markup has <bdi>. @param {string} name */
export function isolate(name) {
  return `\u2068${name}\u2069`;
}

/** @typedef {{seats: Record<string, {id: string, name: string}>}} Seated */

/** Returns a seat's tag, or "" if no other seat has a name that looks the same. @param {Seated} room @param {string} seat */
export function seatTag({ seats }, seat) {
  return tagsAmong(Object.fromEntries(Object.values(seats).map((player) => [player.id, player])))(
    seats[seat].id,
  );
}

/** Returns a seat's name, to go among our words. @param {Seated} room @param {string} seat */
export function seatName(room, seat) {
  return `${isolate(room.seats[seat].name)} ${seatTag(room, seat)}`.trimEnd();
}

/** Such as "2nd" or "112th". @param {number} rank */
export function ordinal(rank) {
  const teen = Math.floor(rank / 10) % 10 === 1;
  return rank + ((!teen && ["st", "nd", "rd"][(rank % 10) - 1]) || "th");
}
