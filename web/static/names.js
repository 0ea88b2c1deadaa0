/** Returns a short, stable mark that tells players of one name apart, such as "#k3Xf". @param {string} playerId */
export function tag(playerId) {
  return `#${playerId.slice(-4)}`;
}
