// What a game gives the client. Only the type checker reads this file.

/** @import { Subscription } from "../throwdown.js" */
/** @import { Room, Screen } from "../types.js" */

/**
 * A game's entry in the registry. Every page loads it, so its code stays behind `load`.
 * @typedef {object} Game
 * @property {string} title
 * @property {string} [choiceLabel] Its name among the games for a match, if not the server's title.
 * @property {string} [navLabel] Gives it a link in the masthead.
 * @property {Tile} [tile] Without one, it gets a plain tile.
 * @property {{[Part in keyof Parts]?: () => Promise<Pick<Parts, Part>>}} load
 *   For each part, imports a module that exports it by that name. One module may serve them all.
 */

/**
 * @typedef {object} Tile
 * @property {string} [title] If not the game's.
 * @property {string} caption
 * @property {string} tint A colour of the theme, such as "coral".
 * @property {boolean} [wide] Whether it takes a whole row on a phone.
 */

/**
 * A game needs only `mount`.
 * @typedef {object} Parts
 * @property {(element: HTMLElement, game: Table) => Drawing} mount
 *   The drawing module, for play, spectators, the wall and replays.
 * @property {(screen: Screen, room: Subscription, first: Room<any>, duties?: Duties) => Draw} play
 *   Builds a whole screen of its own for a player or a spectator. It gets the duties if the room is a match.
 * @property {(frame: HTMLElement, signal: AbortSignal, game: string) => void} cover
 *   Draws the picture on the lobby's tile, until the signal aborts.
 */

/** @typedef {(view: Room<any>, events: any[]) => void} Draw */
/** @typedef {{draw: Draw, destroy?: () => void}} Drawing */
/** @typedef {"play" | "watch" | "thumbnail" | "replay"} Mode */

/**
 * What a drawing module gets from the shell.
 * @typedef {object} Table
 * @property {Mode} mode Only in "play" can it move, and only then does a view have `you`.
 * @property {(move: string, args?: object, options?: {quiet?: boolean}) => Promise<boolean>} act
 *   Resolves with whether the move was made. The shell shows a refusal, unless a quiet move merely came too late or found no link.
 * @property {(move: string, args?: object) => number} send Returns the seq to compare with the view's `ack`, or 0 if nothing was sent.
 * @property {(text: string) => void} announce Speaks to a screen reader.
 * @property {(handler: (event: KeyboardEvent) => void) => void} onKey Passes on the keys that are meant for the game.
 * @property {AbortSignal} signal Aborts when the drawing is destroyed.
 * @property {() => Iterable<Room<any>>} [views] In a replay, yields the view after each frame.
 */

/**
 * Runs what every match needs, in a page that has `.prompt`, `.absence` and the slots "again" and "leave".
 * @typedef {(page: HTMLElement, room: Subscription, signal: AbortSignal, first: Room<any>) =>
 *   {show: (view: Room<any>) => void, describeOffers: (view: Room<any>) => string}} Duties
 */

export {};
