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
