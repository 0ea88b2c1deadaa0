/** @import { Me, Screen } from "../types.js" */
/** @import { Tournament } from "./types.js" */

import { discoverGames } from "../games/registry.js";
import { onOnline } from "../shell/notices.js";
import { go, setLink } from "../shell/router.js";
import { follow, mount } from "../shell/screen.js";
import { RequestError } from "../throwdown.js";
import { find, offerFocus, selectOnFocus, setShown, setText } from "../ui/dom.js";
import { readCode } from "./code.js";
import { clockOf, counted } from "./format.js";
import { onSubmit } from "./submit.js";
import { describeTerms } from "./terms.js";

const WRONG_CODE = "No tournament has that code. Check it with the host, and try again.";

/** Why a code found nothing. @type {Record<string, string>} */
const PROBLEMS = {
  not_found: WRONG_CODE,
  bad_request: WRONG_CODE,
  rate_limited: "That was too many wrong codes. Wait a minute, and try again.",
};

/** Asks for a code, or shows the tournament that the address has the code of. @param {Screen} screen @param {string} [typed] */
export async function showEntry(screen, typed = "") {
  const code = readCode(decodeURIComponent(typed));
  if (!code) return askForCode(screen, "", "");
  await discoverGames(screen.server); // by when the link is up
  if (screen.signal.aborted) return;
  try {
    const id = await lookUp(screen, code);
    if (!screen.signal.aborted) offerEntry(screen, id);
  } catch (error) {
    const refusal = /** @type {RequestError} */ (error);
    if (screen.signal.aborted) return;
    askForCode(screen, code, refusal.message);
    if (refusal.code === "offline") onOnline(screen.signal, () => location.reload());
  }
}

/** Resolves with the id of a code's tournament. @param {Screen} screen @param {string} code @returns {Promise<string>} */
function lookUp({ server }, code) {
  return server.request("peek", { code }).then(
    ({ topic }) => topic,
    (error) => Promise.reject(new RequestError(error.code, PROBLEMS[error.code] ?? error.message)),
  );
}

/** @param {Screen} screen @param {string} tried @param {string} problem */
function askForCode(screen, tried, problem) {
  const form = mount(screen, "code-form", "Join a tournament");
  const field = find(form, "input", HTMLInputElement);
  field.value = tried;
  setText(form, ".problem", problem);
  offerFocus(field);
  onSubmit(form, async () => {
    const code = readCode(field.value);
    if (!code) throw new RequestError("bad_request", WRONG_CODE);
    const id = await lookUp(screen, code);
    if (screen.signal.aborted) return;
    if (code === tried) offerEntry(screen, id);
    else go(`t/${code}`, { replace: true });
  });
}

/** Only the Join button enters the player. @param {Screen} screen @param {string} id */
function offerEntry(screen, id) {
  const { server, signal } = screen;
  const form = mount(screen, "entry-form", "Join a tournament");
  const field = find(form, "input", HTMLInputElement);
  const goIn = () => signal.aborted || go(`tournament/${id}`, { replace: true });
  /** @type {Me} */
  let me;
  setLink(find(form, ".to-standings", HTMLAnchorElement), `tournament/${id}`);
  selectOnFocus(field);

  follow(screen, "me", (/** @type {Me} */ next) => {
    me = next;
    field.defaultValue = me.name; // which leaves alone what the player has typed
    field.disabled = Boolean(me.fixed_name);
    setText(form, ".way-in small", me.fixed_name ? "This server chooses the names." : "There is no sign-up.");
  });
  follow(screen, id, (/** @type {Tournament} */ view) => {
    if (view.standings[me.id]) return goIn();
    const first = form.hidden;
    render(form, view);
    if (first) offerFocus(find(form, "button"));
  });
  onSubmit(form, async () => {
    const name = field.value;
    if (!field.disabled && name.trim() && name !== me.name) await server.request("name", { name });
    await server.request("enter", { topic: id });
    goIn();
  });
}

/** @param {HTMLElement} form @param {Tournament} view */
function render(form, view) {
  const closed = whyClosed(view);
  form.hidden = false;
  setText(form, "h1 bdi", view.title);
  setText(form, ".terms", describeTerms(view));
  setText(form, ".progress", closed || describeProgress(view));
  setShown(form, ".way-in", !closed);
  setShown(form, ".way-out", closed);
}

/** @param {Tournament} view */
function whyClosed({ status, removed, closes_in }) {
  if (removed) return "The host has removed you, so you cannot join again.";
  if (status === "over") return "This tournament is over.";
  return closes_in ? "Time is up. The last matches are being played." : "";
}

/** @param {Tournament} view */
function describeProgress({ status, players, ends_in }) {
  if (status === "playing") return `It has begun, with ${clockOf(ends_in)} to go. You can still join!`;
  return players > 0
    ? `${counted(players, "player is", "players are")} waiting for the start.`
    : "Be the first one in!";
}
