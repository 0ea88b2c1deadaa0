// What the admin listener's routes answer. Times are in seconds.

/**
 * @typedef {object} Node
 * @property {string} id Empty on one machine.
 * @property {string} machine
 * @property {string} problem
 * @property {number} uptime
 * @property {number} connections
 * @property {number} rooms
 * @property {number} move_delay
 * @property {number} tick_delay
 * @property {number} store_delay
 * @property {number} unsaved
 */

/** @typedef {{online: number, nodes: Node[], site?: string}} Health */
/** @template Item @typedef {{count: number, items: Item[], partial?: boolean}} List */
/** @typedef {{id: string, name: string, online?: boolean, busy?: boolean, bot?: boolean, banned?: boolean, seen?: string}} Player */
/** @typedef {{id: string, game_title: string, title: string, watchers: number, solo?: boolean}} Room */
/** @typedef {{id: string, game_title: string, title: string, code: string, status: string, players: number}} Tournament */

export {};
