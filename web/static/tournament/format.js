// How every screen of a tournament writes its figures.

/** @import { Standing, Tournament } from "./types.js" */

/** Such as "KX7 MHC", which is easier to read aloud. @param {string} code */
export function spacedCode(code) {
  return `${code.slice(0, 3)} ${code.slice(3)}`;
}

/** Such as "2:05" or "1:02:05". @param {number} seconds */
export function clockOf(seconds) {
  const [h, m, s] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (/** @type {number} */ part) => `${part}`.padStart(2, "0");
  return h > 0 ? `${h}:${padded(m)}:${padded(s)}` : `${m}:${padded(s)}`;
}

/** Such as "1 point" or "3 matches". @param {number} count @param {string} one @param {string} [many] */
export function counted(count, one, many = `${one}s`) {
  return `${count} ${count === 1 ? one : many}`;
}

/** Returns a view's standings by player id, the leader first. @param {Tournament} view @returns {[string, Standing][]} */
export function ranked({ standings }) {
  return Object.entries(standings).sort(([, a], [, b]) => a.place - b.place);
}
