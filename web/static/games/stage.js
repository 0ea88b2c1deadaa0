/** @import { Drawing, Mode, Table } from "./types.js" */
/** @import { Room, Screen } from "../types.js" */
import { announce, onOutage } from "../shell/notices.js";
import { reloadWhenItHelps } from "../shell/upgrade.js";
import { onGameKey } from "../ui/dom.js";
import { findPart } from "./registry.js";

const UNLOADED = "This game’s drawing could not be loaded. Reload the page to try again.";
const BROKEN = "This game’s drawing has failed. Reload the page to try again.";

/** @type {Pick<Table, "act" | "send">} */
const NO_MOVES = { act: async () => false, send: () => 0 };

/**
 * Runs a game's drawing module in a box. Whatever goes wrong in the module ends as a message in that box.
 * @param {Pick<Screen, "server" | "signal">} screen @param {HTMLElement} box @param {string} game
 * @param {Partial<Pick<Table, "act" | "send" | "views">>} [extras] Moves are passed on only in the mode "play".
 * @returns {(mode: Mode, view: Room<any>, events?: unknown[]) => void}
 */
export function startStage({ server, signal }, box, game, { views, ...moves } = {}) {
  /** @type {import("./types.js").Parts["mount"] | undefined} */
  let mount;
  /** @type {{mode: Mode, view: Room<any>} | undefined} */
  let latest;
  /** @type {Drawing | undefined} */
  let drawing;
  /** Aborts when the module is taken down. @type {AbortController | undefined} */
  let life;
  let interrupted = false; // so one game may have ended unseen, and the next begun
  onOutage(signal, () => {
    interrupted = true;
  });

  function unmount() {
    const old = drawing;
    drawing = undefined;
    life?.abort();
    try {
      old?.destroy?.();
    } catch (error) {
      console.error(error);
    }
    box.replaceChildren();
  }

  /** @param {string} textContent @param {unknown} error */
  function fail(textContent, error) {
    console.error(error);
    unmount();
    box.append(
      Object.assign(document.createElement("p"), { className: "undrawn", role: "alert", textContent }),
    );
  }

  /** @param {() => void} call Into the module. */
  function guard(call) {
    try {
      call();
    } catch (error) {
      fail(BROKEN, error);
    }
  }

  /** @param {Mode} mode @param {AbortSignal} mounted @returns {Table} */
  function tableFor(mode, mounted) {
    const allowed = () => (mode === "play" && !mounted.aborted ? { ...NO_MOVES, ...moves } : NO_MOVES);
    return {
      mode,
      signal: mounted,
      views,
      act: (move, args, options) => allowed().act(move, args, options),
      send: (move, args) => allowed().send(move, args),
      announce: (text) => mode === "thumbnail" || announce(text),
      onKey(handler) {
        if (mode !== "play") return;
        onGameKey(mounted, (event) => pressesOurControl(event, box) || guard(() => handler(event)));
      },
    };
  }

  /** @param {Mode} mode @param {Room<any>} view @param {unknown[]} events */
  function draw(mode, view, events = []) {
    const before = latest;
    latest = { mode, view: mode === "play" || !view.you ? view : { ...view, you: undefined } };
    if (!mount || signal.aborted) return;
    box.toggleAttribute("data-stalled", mode === "thumbnail" && Boolean(view.stalled)); // other modes have the banner
    const wasOver = before?.view.status === "over" && view.status !== "over";
    const nextGame = mode !== "replay" && (wasOver || interrupted);
    interrupted = false;
    if (nextGame || mode !== before?.mode || latest.view.you !== before.view.you) {
      unmount();
      life = undefined;
    }
    if (view.status === "ready") return;
    const [build, shown] = [mount, latest.view];
    guard(() => {
      if (!life) {
        life = new AbortController();
        const element = box.appendChild(
          Object.assign(document.createElement("div"), { className: "drawing" }),
        );
        drawing = build(element, tableFor(mode, life.signal));
        if (!drawing?.draw) throw new TypeError(`The mount of ${game} must return an object with draw.`);
      }
      drawing?.draw(shown, events);
    });
  }

  findPart(server, game, "mount").then(
    (loaded) => {
      if (signal.aborted) return;
      if (typeof loaded !== "function") return fail(UNLOADED, `The module of ${game} exports no mount.`);
      mount = loaded;
      if (latest) draw(latest.mode, latest.view);
    },
    (error) => {
      if (signal.aborted) return;
      fail(UNLOADED, error);
      reloadWhenItHelps(signal);
    },
  );
  signal.addEventListener("abort", unmount);
  signal.addEventListener("abort", () => box.removeAttribute("data-stalled"));
  return draw;
}

/** @param {KeyboardEvent} event @param {HTMLElement} box */
function pressesOurControl({ key, target }, box) {
  const onControl =
    target instanceof Element && target.matches("a, button, summary") && !box.contains(target);
  return onControl && (key === "Enter" || key === " ");
}
