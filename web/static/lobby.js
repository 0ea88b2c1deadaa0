/** @import { Lobby, Me, Screen } from "./types.js" */
import { paintBoard, SAMPLE_BOARD } from "./board.js";
import { surface } from "./canvas.js";
import { copyOf, find, setRows, setShown, setText } from "./dom.js";
import { opponents } from "./inbox.js";
import { complain } from "./notices.js";
import { startPlayers } from "./players.js";
import { go, isFirstProfile, resolveLinks, setLink, sharedURL } from "./router.js";
import { fillRow } from "./rows.js";
import { follow, learnTitles, mount, termsOf, titleOf } from "./screen.js";
import { drawIcons } from "./shapes.js";

/** @type {Record<string, string>} */
const SHORT_TITLES = { rpsls: "Five shapes", rps: "Classic" };

/** The game for matches. It outlasts the screen, so that coming back finds it still chosen. */
let chosen = "rpsls";

/** Shows the games, who is online and what can be watched. @param {Screen} screen */
export function showHome(screen) {
  const page = mount(screen, "home", "");
  const live = find(page, ".columns").appendChild(copyOf("live"));
  const showPlayers = startPlayers(screen, find(page, ".online"));
  resolveLinks(live);
  drawIcons(page);
  surface(find(page, "canvas", HTMLCanvasElement), screen.signal, (pen) => paintBoard(pen, SAMPLE_BOARD));
  find(page, ".second-player", HTMLAnchorElement).href = sharedURL("?profile=2");
  setShown(page, ".second-player", isFirstProfile);
  offerMatches(screen, page);

  /** @type {Me | undefined} */
  let me;
  /** @type {Lobby | undefined} */
  let lobby;
  function render() {
    if (!me || !lobby) return;
    renderSoloGames(page, lobby);
    renderChoices(page, lobby);
    showPlayers(lobby, me, chosen);
    renderOwn(page, me);
    renderLive(live, lobby);
  }
  find(page, ".choices").onchange = () => {
    chosen = find(page, ".choices :checked", HTMLInputElement).value;
    render();
  };
  follow(screen, "me", (view) => {
    me = view;
    render();
  });
  follow(screen, "lobby", (/** @type {Lobby} */ view) => {
    lobby = view;
    learnTitles(view.games);
    render();
  });
}

/** @param {Screen} screen @param {HTMLElement} page */
function offerMatches({ server, signal }, page) {
  find(page, ".quick").onclick = () => server.request("queue", { game: chosen }).catch(complain);
  find(page, ".invite").onclick = ({ detail: clicks }) => {
    if (clicks > 1) return;
    const made = server.request("challenge", { game: chosen });
    made.then(({ challenge }) => signal.aborted || go(`join/${challenge}`), complain);
  };
}

/** Offers the games that this server hosts, those with no card of their own too. @param {HTMLElement} page @param {Lobby} lobby */
function renderSoloGames(page, { games }) {
  const plain = new Map(Object.entries(games).filter(([, { solo }]) => solo));
  for (const card of page.querySelectorAll("a[data-game]")) {
    card.toggleAttribute("hidden", !plain.delete(card.getAttribute("data-game") ?? ""));
  }
  setRows(find(page, ".more-games"), "plain-game", [...plain], (card, { title }, game) => {
    setText(card, "strong", title);
    setLink(find(card, "a", HTMLAnchorElement), `play/${game}`);
  });
}

/** @param {HTMLElement} page @param {Lobby} lobby */
function renderChoices(page, { games }) {
  const matches = Object.entries(games).filter(([, { seats }]) => seats);
  matches.sort(([a], [b]) => Number(b === "rpsls") - Number(a === "rpsls"));
  if (!games[chosen]?.seats) chosen = matches[0]?.[0] ?? "";
  setShown(page, ".together", matches.length > 0);
  setRows(find(page, ".choices"), "choice", matches, (choice, { title, seats }, game) => {
    Object.assign(find(choice, "input"), { value: game, checked: game === chosen });
    setText(choice, "span", (SHORT_TITLES[game] ?? title) + (seats === 2 ? "" : ` (${seats} players)`));
  });
}

/** Lists the player's open invites and finished matches. @param {HTMLElement} page @param {Me} me */
function renderOwn(page, me) {
  const invites = Object.entries(me.challenges).filter(([, { to }]) => !to);
  setShown(page, ".invites", invites.length > 0);
  setRows(find(page, ".invites ul"), "listing", invites, (row, invite, id) => {
    fillRow(row, id, invite.from.name, termsOf(invite));
    linkRow(row, "Open", `join/${id}`);
  });
  const finished = Object.entries(me.rooms).filter(([, { over }]) => over);
  setShown(page, ".finished", finished.length > 0);
  setRows(find(page, ".finished ul"), "listing", finished, (row, room, id) => {
    fillRow(row, id, opponents(room), titleOf(room.game));
    linkRow(row, "Result", `match/${id}`);
  });
}

/** @param {HTMLElement} panel @param {Lobby} lobby */
function renderLive(panel, { rooms }) {
  const listings = Object.entries(rooms).sort(([, a], [, b]) => b.watchers - a.watchers);
  setText(panel, ".count", `${listings.length} live`);
  setShown(panel, ".empty", listings.length === 0);
  setRows(find(panel, "ul"), "listing", listings, (row, { game, title, watchers }, id) => {
    fillRow(row, id, title, `${titleOf(game)} · ${watchers} watching`);
    linkRow(row, "Watch", `watch/${id}`);
  });
}

/** @param {HTMLElement} row @param {string} action @param {string} path */
function linkRow(row, action, path) {
  setText(row, ".action", action);
  setLink(find(row, "a", HTMLAnchorElement), path);
}
