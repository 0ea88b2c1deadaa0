// The shapes of the server's views, which throwdown.d.ts declares, and of this client's parts. Only the type checker reads this file.

/** @import * as Declared from "./throwdown.js" */

/** @typedef {Declared.Person} Person */
/** @typedef {Declared.Player} Player */
/** @typedef {Declared.Reason} Reason */
/** @typedef {Declared.Result} Result */
/** @typedef {Declared.MyRoom} MyRoom */
/** @typedef {Declared.Challenge} Challenge */
/** @typedef {Declared.MyTournament} MyTournament */
/** @typedef {Declared.Me} Me */
/** @typedef {Declared.Listing} Listing */
/** @typedef {Declared.Option} Option */
/** @typedef {Declared.HostedGame} HostedGame */
/** @typedef {Declared.Lobby} Lobby */
/** @typedef {Declared.Seat} Seat */
/** @template State @typedef {Declared.Room<State>} Room */

/**
 * What a screen is given. The signal aborts when the player leaves the screen.
 * @typedef {{server: Declared.Connection, root: HTMLElement, signal: AbortSignal}} Screen
 */

export {};
