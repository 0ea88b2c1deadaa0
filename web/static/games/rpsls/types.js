// The shapes of the shape games' state. Only the type checker reads this file.

/** A pick that was not made in time is missing. @typedef {{round: number, a?: string, b?: string, winner: string, reason?: string, nonce?: string}} Round */
/**
 * @typedef {object} Duel
 * @property {number} round
 * @property {Record<string, number>} scores
 * @property {number} ties
 * @property {number} [first_to]
 * @property {number} [clock]
 * @property {Record<string, boolean>} picked
 * @property {string} [pick]
 * @property {string} [commit]
 * @property {Round} [last]
 */

export {};
