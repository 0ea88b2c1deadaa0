// The shapes of the server's views and of this client's parts. Only the type checker reads this file.

/** @import { Connection, Subscription } from "./throwdown.js" */

/** @typedef {{id: string, name: string}} Person */
/** @typedef {{name: string, busy?: boolean, bot?: boolean}} Player */
/** @typedef {{game: string, challenge?: string, players?: Record<string, Player>, over?: boolean}} MyRoom */
/** @typedef {{game: string, options: {first_to?: number}, from: Person, to?: Person}} Challenge */
/** @typedef {Person & {queue?: string, rooms: Record<string, MyRoom>, challenges: Record<string, Challenge>}} Me */

/** @typedef {{game: string, title: string, watchers: number}} Listing */
/**
 * @typedef {object} Lobby
 * @property {number} online
 * @property {Record<string, {title: string, solo?: boolean, seats?: number, page?: string}>} games
 * @property {Record<string, Player>} players
 * @property {Record<string, Listing>} rooms
 */

/** @typedef {Person & {away?: boolean, forfeit_in?: number, rematch?: boolean, left?: boolean}} Seat */
/**
 * @template State
 * @typedef {object} Room
 * @property {string} game
 * @property {"ready" | "playing" | "paused" | "over"} status
 * @property {string} [you]
 * @property {Record<string, Seat>} seats
 * @property {number} watchers
 * @property {string} [winner]
 * @property {string} [record]
 * @property {State} state
 */

/** @typedef {{kind: string, x: number, y: number, n: number}} Piece */
/** @typedef {{rows: Record<string, string>, piece?: Piece}} Tetris */

/** @typedef {{round: number, a: string, b: string, winner: string, reason?: string, nonce?: string}} Round */
/**
 * @typedef {object} Duel
 * @property {number} round
 * @property {Record<string, number>} scores
 * @property {number} ties
 * @property {number} [first_to]
 * @property {Record<string, boolean>} picked
 * @property {string} [pick]
 * @property {string} [commit]
 * @property {Round} [last]
 */

/**
 * What a screen is given. The signal aborts when the player leaves the screen.
 * @typedef {{server: Connection, root: HTMLElement, signal: AbortSignal}} Screen
 */

/**
 * Builds a game's screen for the room's first view, and returns what shows each view.
 * @typedef {(screen: Screen, room: Subscription, first: Room<any>) => (view: Room<any>) => void} GameScreen
 */

export {};
