/** @import { Parts, Table } from "../types.js" */
/** @import { Round } from "./types.js" */
import { copyOf, find } from "../../ui/dom.js";
import { startArena } from "./arena.js";
import { renderStrip } from "./strip.js";

/** A duel that is only looked at, on the wall, on a big screen or in a replay. @type {Parts["mount"]} */
export function mount(element, game) {
  const duel = copyOf("duel");
  const [arena, strip] = [find(duel, ".arena"), find(duel, ".strip")];
  const rounds = roundsOf(game);
  element.classList.add(`${game.mode}-duel`);
  element.append(arena, ...(game.mode === "replay" ? [strip] : []));
  /** @type {ReturnType<typeof startArena> | undefined} */
  let showArena;
  return {
    draw(view) {
      showArena ??= startArena(arena, game.signal, view, game.announce);
      showArena(view);
      renderStrip(strip, view, rounds.slice(0, view.state.last?.round ?? 0));
    },
  };
}

/** A view tells only the last round, and a replay may jump to any. @param {Table} game */
function roundsOf({ views }) {
  /** @type {Round[]} */
  const rounds = [];
  for (const { state } of views?.() ?? []) {
    if (state.last) rounds[state.last.round - 1] = state.last;
  }
  return rounds;
}
