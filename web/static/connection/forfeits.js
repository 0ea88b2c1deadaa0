/** @import { Me, Room } from "../types.js" */
/** @import { Connection } from "../throwdown.js" */
import { usableStorage } from "./storage.js";

/**
 * Finds the matches that the player forfeited by being away, each once in this browser. A finished
 * match soon leaves `me`, so the browser remembers those that it last saw running.
 * @param {Connection["watch"]} watch @param {(id: string, winner: string) => void} onForfeit
 * @returns {(me: Me) => void} What to call with each view of `me`.
 */
export function findForfeits(watch, onForfeit) {
  const storage = usableStorage("localStorage");
  /** @type {Set<string>} */
  const asking = new Set();

  /**
   * Edits the ledger, which has "" for each running match and the record of each that is accounted for.
   * @param {Me} me @param {(ledger: Record<string, string>) => void} edit
   */
  function update(me, edit) {
    const key = `throwdown.v1.matches.${me.id}`;
    const before = storage.getItem(key) ?? "{}";
    const ledger = JSON.parse(before);
    edit(ledger);
    if (JSON.stringify(ledger) !== before) storage.setItem(key, JSON.stringify(ledger));
  }

  /** @param {Me} me @param {string} id */
  function ask(me, id) {
    if (asking.has(id)) return;
    asking.add(id);
    /** @param {Room<unknown>} [view] */
    function settle(view) {
      room.stop();
      asking.delete(id);
      const { you, winner, seats = {}, reason, record = "gone" } = view ?? {};
      if (view && view.status !== "over" && you && !seats[you].left) return;
      // Among more than two, the forfeit that ended the match may have been another's.
      const duel = Object.values(seats).filter(({ waiting }) => !waiting).length === 2;
      const lost =
        reason === "forfeit" &&
        duel &&
        you &&
        winner &&
        winner !== you &&
        !seats[you].left &&
        !seats[you].waiting;
      update(me, (ledger) => {
        if (lost && ledger[id] !== record) onForfeit(id, seats[winner].name);
        ledger[id] = record;
      });
    }
    const room = watch(id, settle, ({ code }) => ["unavailable", "rate_limited"].includes(code) || settle());
  }

  return (me) =>
    update(me, (ledger) => {
      for (const id of new Set([...Object.keys(ledger), ...Object.keys(me.rooms)])) {
        const { players, ready, over, result } = me.rooms[id] ?? {};
        const lost = result?.reason === "forfeit" && result.winner !== me.id;
        const unaccounted = over ? lost && ledger[id] !== result.record : ledger[id] === "";
        if (players && !ready && !over) ledger[id] = "";
        else if (!unaccounted && !lost) delete ledger[id];
        // A hidden tab leaves the telling to the one that the player looks at.
        else if (unaccounted && !globalThis.document?.hidden) ask(me, id);
      }
    });
}
