/** @import { Standing } from "./types.js" */
import { toast } from "../shell/notices.js";

const FRESH_MS = 5000;

/**
 * Keeps a copy of a tournament's whole field, of which its view has only 50. Nothing is fetched until it is read.
 * @param {string} id @param {AbortSignal} signal @param {() => void} onChange
 */
export function startField(id, signal, onChange) {
  /** @type {[string, Standing][] | undefined} */
  let field;
  let askedAt = -Infinity;
  let turn = 0;

  async function load() {
    const mine = ++turn;
    askedAt = performance.now();
    try {
      const response = await fetch(`api/tournaments/${id}/standings`, { signal, cache: "no-store" });
      /** @type {(Standing & {id: string})[]} */
      const list = await (response.ok ? response.json() : Promise.reject(response));
      if (mine !== turn) return;
      field = list.map((standing) => [standing.id, standing]);
    } catch {
      if (!signal.aborted) toast("The whole list of players cannot be read just now.");
      return;
    }
    onChange();
  }

  return {
    /** Returns the copy, in order, and renews it if it is old. */
    read() {
      if (performance.now() - askedAt > FRESH_MS) load();
      return field;
    },
    /** Renews the copy now, if there is one. */
    refresh: () => void (field && load()),
  };
}
