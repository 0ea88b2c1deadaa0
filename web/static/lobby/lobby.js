/** @import { Lobby, Me, MyRoom, Screen } from "../types.js" */
/** @import { Covers } from "./tiles.js" */

import { learnGames, registry, titleOf } from "../games/registry.js";
import { joinQueue } from "../shell/queue.js";
import { isFirstProfile, resolveLinks, sharedURL } from "../shell/router.js";
import { follow, mount, termsOf } from "../shell/screen.js";
import { copyOf, find, setRows, setShown, setText } from "../ui/dom.js";
import { optionsOf, showOptions } from "./options.js";
import { LOBBY_LIMIT, startPlayers } from "./players.js";
import { DAY_AND_TIME, fillRow, linkRow, opponents, outcomeOf } from "./rows.js";
import { describeSeats, invitePlayers } from "./starting.js";
import { startTiles } from "./tiles.js";
import { startTournaments } from "./tournaments.js";

const [DEFAULT_GAME] = registry.keys();

/** The game for matches. It outlasts the screen, so that coming back finds it still chosen. */
let chosen = DEFAULT_GAME;

/** Shows the games, who is online and what can be watched. @param {Screen} screen @param {Covers} covers */
export function showHome(screen, covers) {
  const page = mount(screen, "home", "");
  const live = find(page, ".columns").appendChild(copyOf("live"));
  const showTiles = startTiles(screen, page, covers);
  const showPlayers = startPlayers(screen, find(page, ".online"));
  const showTournaments = startTournaments(screen, find(page, ".tournaments"));
  resolveLinks(live);
  find(page, ".second-player", HTMLAnchorElement).href = sharedURL("?profile=2");
  setShown(page, ".second-player", isFirstProfile && top === self);
  offerMatches(screen, page);

  /** @type {Me | undefined} */
  let me;
  /** @type {Lobby | undefined} */
  let lobby;
  function render() {
    if (!me || !lobby) return;
    showTiles(lobby);
    renderChoices(page, lobby);
    showPlayers(lobby, me, chosen);
    showTournaments(lobby, me, chosen);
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
    learnGames(view.games);
    render();
  });
}

/** @param {Screen} screen @param {HTMLElement} page */
function offerMatches(screen, page) {
  find(page, ".quick").onclick = () => joinQueue(screen.server, chosen);
  find(page, ".invite").onclick = () => invitePlayers(screen, chosen, optionsOf(chosen));
}

/** @param {HTMLElement} page @param {Lobby} lobby */
function renderChoices(page, { games }) {
  const matches = Object.entries(games).filter(([, { seats }]) => seats);
  matches.sort(([a], [b]) => Number(b === DEFAULT_GAME) - Number(a === DEFAULT_GAME));
  if (!games[chosen]?.seats) chosen = matches[0]?.[0] ?? "";
  setShown(page, ".together", matches.length > 0);
  setRows(find(page, ".choices"), "choice", matches, (choice, hosted, game) => {
    Object.assign(find(choice, "input"), { value: game, checked: game === chosen });
    setText(
      choice,
      "span",
      (registry.get(game)?.choiceLabel ?? hosted.title) +
        (hosted.seats === 2 ? "" : ` (${describeSeats(hosted)})`),
    );
  });
  showOptions(find(page, ".together"), chosen, games[chosen]);
}

/** Lists the player's open invites, rooms and finished matches. @param {HTMLElement} page @param {Me} me */
function renderOwn(page, me) {
  const invites = Object.entries(me.challenges).filter(([, { to }]) => !to);
  setShown(page, ".invites", invites.length > 0);
  setRows(find(page, ".invites ul"), "listing", invites, (row, invite, id) => {
    fillRow(row, id, invite.from.name, termsOf(invite));
    linkRow(row, "Open", `join/${id}`);
  });
  const waiting = Object.entries(me.rooms).filter(([, { ready }]) => ready);
  setShown(page, ".waiting", waiting.length > 0);
  setRows(find(page, ".waiting ul"), "listing", waiting, (row, room, id) => {
    fillRow(row, id, opponents(room), `${titleOf(room.game)} · Waiting for a game to start`);
    linkRow(row, "Open", `match/${id}`);
  });
  const finished = Object.entries(me.rooms).filter(([, { over, tournament }]) => over && !tournament);
  finished.sort(([, a], [, b]) => endOf(b) - endOf(a));
  setShown(page, ".finished", finished.length > 0);
  /** @param {HTMLElement} row @param {MyRoom} room @param {string} id */
  const fill = (row, room, id) => {
    fillRow(row, id, opponents(room), titleOf(room.game));
    setText(row, ".outcome", room.result ? outcomeOf(room.result, me.id) : "");
    setText(row, "time", room.result ? new Date(endOf(room)).toLocaleString([], DAY_AND_TIME) : "");
    linkRow(row, "Result", `match/${id}`);
  };
  setRows(find(page, ".finished ul"), "finished-match", finished, fill, { sorted: true });
}

/** @param {MyRoom} room */
function endOf({ result }) {
  return result ? Date.parse(result.ended) : 0;
}

/** @param {HTMLElement} panel @param {Lobby} lobby */
function renderLive(panel, { rooms }) {
  const listings = Object.entries(rooms).sort(([, a], [, b]) => b.watchers - a.watchers);
  setText(panel, ".count", `${listings.length} ${listings.length < LOBBY_LIMIT ? "live" : "most watched"}`);
  setShown(panel, ".empty", listings.length === 0);
  setRows(find(panel, "ul"), "listing", listings, (row, { game, title, watchers }, id) => {
    fillRow(row, id, title, `${titleOf(game)} · ${watchers} watching`);
    linkRow(row, "Watch", `watch/${id}`);
  });
}
