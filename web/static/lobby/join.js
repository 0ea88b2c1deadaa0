/** @import { Challenge, Lobby, Me, Screen } from "../types.js" */
/** @import { RequestError } from "../throwdown.js" */

import { learnGames } from "../games/registry.js";
import { showInvite } from "../match/pass-on.js";
import { announce, setTitle, showError } from "../shell/notices.js";
import { go, setLink } from "../shell/router.js";
import { follow, mount, termsOf } from "../shell/screen.js";
import { find, offerFocus, setShown, setText } from "../ui/dom.js";
import { tag } from "../ui/names.js";
import { describeSeats, invitePlayers } from "./starting.js";

/** @typedef {Partial<Challenge> & {status: string}} Invite */

const TRY_AGAIN = "Ask for a new link, or start a game yourself.";

/** Each state's heading and advice. @type {Record<string, string[]>} */
const TEXTS = {
  open: ["You are invited!", "No sign-up. You play under the name at the top."],
  own: [
    "Invite a friend",
    "Send this link. It lasts an hour, and the match begins once the seats are taken.",
  ],
  joined: ["You have a seat", "The match begins once the other seats are taken."],
  seated: ["You are in this match", "The invite has done its job."],
  accepted: ["This invite has been used", `Its seats are taken. ${TRY_AGAIN}`],
  declined: ["This challenge was declined", TRY_AGAIN],
  withdrawn: ["This invite was withdrawn", TRY_AGAIN],
  expired: ["This invite has expired", `An invite lasts an hour. ${TRY_AGAIN}`],
  member: ["You are in this room", "Your seat is waiting for you."],
  closed: ["This room has closed", `Everybody has left it. ${TRY_AGAIN}`],
  unknown: ["There is no such invite", `The link may be incomplete, or very old. ${TRY_AGAIN}`],
  unavailable: ["This invite cannot be read just now", "Reload the page in a moment."],
};

/** Shows an invite to its maker or to a guest. Only the Join button uses it up. @param {Screen} screen @param {string} id */
export function showJoin(screen, id) {
  const { server, signal } = screen;
  const page = mount(screen, "join", "Invite");
  /** @type {Me} */
  let me;
  /** @type {Lobby["games"] | undefined} */
  let games;
  /** @type {Invite | undefined} */
  let invite;
  let peeks = 0;
  const refresh = () => invite && games && !signal.aborted && render(page, id, invite, me, games);

  async function peek() {
    const turn = ++peeks;
    const answer = await server.request("peek", { challenge: id }).catch(({ code }) => {
      if (["not_found", "bad_request", "too_large"].includes(code)) return { status: "unknown" };
      return invite ?? { status: "unavailable" };
    });
    if (turn !== peeks) return;
    invite = /** @type {Invite} */ (answer);
    refresh();
  }

  /** @param {"accept" | "decline"} op */
  async function answer(op) {
    const hosted = games?.[invite?.game ?? ""]?.min_seats;
    try {
      const { topic } = await server.request(op, { challenge: id });
      if (hosted && topic && !signal.aborted) return go(`match/${topic}`);
    } catch (error) {
      const refusal = /** @type {RequestError} */ (error);
      // A room that is full stays open, so its invite would not show why the player is not in it.
      if (hosted) setText(page, ".refusal", refusal.message);
      else showError(refusal);
    }
    peek();
  }

  follow(screen, "me", (view) => {
    me = view;
    peek();
  });
  follow(screen, "lobby", (/** @type {Lobby} */ lobby) => {
    games = lobby.games;
    learnGames(games);
    refresh();
  });
  addEventListener("visibilitychange", () => document.hidden || !invite || peek(), { signal });
  find(page, ".accept").onclick = () => answer("accept");
  find(page, ".decline").onclick = () => answer("decline");
  find(page, ".again").onclick = () => invitePlayers(screen, invite?.game);
}

/** @param {string} id @param {Invite} invite @param {Me} me @param {boolean} seated @param {boolean} hosted */
function stateOf(id, { status, from }, me, seated, hosted) {
  if (seated) return hosted ? "member" : "seated";
  if (hosted && status === "withdrawn") return "closed";
  if (hosted) return status;
  if (status !== "open") return status;
  if (from?.id === me.id) return "own";
  return me.challenges[id] && !me.challenges[id].to ? "joined" : "open";
}

/** @param {HTMLElement} page @param {string} id @param {Invite} invite @param {Me} me @param {Lobby["games"]} games */
function render(page, id, invite, me, games) {
  const match = Object.keys(me.rooms).find((room) => me.rooms[room].challenge === id);
  const { from, game = "", options = {} } = invite;
  const state = stateOf(id, invite, me, Boolean(match), Boolean(games[game]?.min_seats));
  const seats = games[game]?.seats ?? 2;
  setShown(page, ".host", from?.id);
  setText(page, ".host bdi", from?.name ?? "");
  setText(page, ".host .tag", from?.id ? tag(from.id) : "");
  setText(page, ".terms", termsOf({ game, options }) + (seats > 2 ? `, ${describeSeats(games[game])}` : ""));
  if (match) setLink(find(page, ".to-match", HTMLAnchorElement), `match/${match}`);
  if (state !== page.dataset.state) enter(page, state, id);
}

/** @param {HTMLElement} page @param {string} state @param {string} id */
function enter(page, state, id) {
  const [heading, advice] = TEXTS[state] ?? TEXTS.unavailable;
  page.hidden = false;
  page.dataset.state = state;
  setText(page, "h1", heading);
  setText(page, ".advice", advice);
  setText(page, ".to-match", state === "member" ? "Go to the room" : "Go to the match");
  setText(page, ".decline", state === "own" ? "Withdraw" : "Give up your seat");
  for (const part of page.querySelectorAll("[data-in]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-in")?.split(" ").includes(state));
  }
  if (state === "own") showInvite(find(page, ".own"), `join/${id}`);
  setTitle(heading);
  announce(heading);
  const first = page.querySelector(state === "own" ? ".copy" : ".actions > :not([hidden], .decline)");
  if (first instanceof HTMLElement) offerFocus(first);
}
