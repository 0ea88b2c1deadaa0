/** @import { Challenge, Lobby, Me, Screen } from "./types.js" */
/** @import { RequestError } from "./throwdown.js" */
import { find, offerFocus, setShown, setText } from "./dom.js";
import { isLocalOnly, shareURL } from "./links.js";
import { tag } from "./names.js";
import { announce, complain, setTitle, toast } from "./notices.js";
import { go, isFirstProfile, setLink, sharedURL } from "./router.js";
import { follow, learnTitles, mount, termsOf } from "./screen.js";

/** @typedef {Partial<Challenge> & {status: string}} Invite */

const TRY_AGAIN = "Ask for a new link, or start a game yourself.";

/** Each state's heading and advice. @type {Record<string, string[]>} */
const TEXTS = {
  open: ["You are invited!", "No sign-up. You play under the name at the top, which you can change."],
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

  /** @param {string} op */
  const answer = (op) =>
    server.request(op, { challenge: id }).then(peek, (/** @type {RequestError} */ error) => {
      complain(error);
      peek();
    });

  follow(screen, "me", (view) => {
    me = view;
    peek();
  });
  follow(screen, "lobby", (/** @type {Lobby} */ lobby) => {
    games = lobby.games;
    learnTitles(games);
    refresh();
  });
  addEventListener("visibilitychange", () => document.hidden || !invite || peek(), { signal });
  find(page, ".accept").onclick = () => answer("accept");
  find(page, ".decline").onclick = () => answer("decline");
  find(page, ".again").onclick = () =>
    server
      .request("challenge", { game: invite?.game })
      .then(({ challenge }) => signal.aborted || go(`join/${challenge}`), complain);
}

/** @param {string} id @param {Invite} invite @param {Me} me */
function stateOf(id, { status, from }, me) {
  if (status !== "open") return status;
  if (from?.id === me.id) return "own";
  return me.challenges[id] && !me.challenges[id].to ? "joined" : "open";
}

/** @param {HTMLElement} page @param {string} id @param {Invite} invite @param {Me} me @param {Lobby["games"]} games */
function render(page, id, invite, me, games) {
  const match = Object.keys(me.rooms).find((room) => me.rooms[room].challenge === id);
  const state = match ? "seated" : stateOf(id, invite, me);
  const { from, game = "", options = {} } = invite;
  const seats = games[game]?.seats ?? 2;
  setShown(page, ".host", from);
  setText(page, ".host bdi", from?.name ?? "");
  setText(page, ".host .tag", from ? tag(from.id) : "");
  setText(page, ".terms", termsOf({ game, options }) + (seats > 2 ? `, ${seats} players` : ""));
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
  setText(page, ".decline", state === "own" ? "Withdraw" : "Give up your seat");
  for (const part of page.querySelectorAll("[data-in]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-in")?.split(" ").includes(state));
  }
  if (state === "own") showLink(page, `join/${id}`);
  setTitle(heading);
  announce(heading);
  const first = page.querySelector(state === "own" ? ".copy" : ".actions > :not([hidden], .decline)");
  if (first instanceof HTMLElement) offerFocus(first);
}

/** @param {HTMLElement} page @param {string} path */
function showLink(page, path) {
  const field = find(page, "input", HTMLInputElement);
  const copy = find(page, ".copy");
  field.value = shareURL(path);
  field.onfocus = () => field.select();
  copy.onclick = () => {
    field.select();
    // navigator.clipboard does not exist on plain HTTP off localhost.
    if (!document.execCommand("copy")) return toast("The link is selected. Copy it from there.");
    copy.focus();
    toast("Link copied.");
  };
  const local = isLocalOnly(field.value);
  setShown(page, ".local-only", local);
  setShown(page, "figure", !local);
  if (!local) find(page, "figure img", HTMLImageElement).src = `api/qr/${path}`;
  find(page, ".second-player", HTMLAnchorElement).href = sharedURL(`${path}?profile=2`);
  setShown(page, ".second-player", local && isFirstProfile);
}
