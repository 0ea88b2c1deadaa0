/** @import { Screen } from "../types.js" */

import { gamesWith, loadPart, registry } from "../games/registry.js";
import { showHome } from "../lobby/lobby.js";
import { connect } from "../throwdown.js";
import { withAssets } from "../ui/assets.js";
import { find } from "../ui/dom.js";
import { copeWithBlockedData } from "./cookies.js";
import { startInbox } from "./inbox.js";
import { startNameForm } from "./name-form.js";
import { showStatus } from "./notices.js";
import { showBarred, startNotice } from "./operator.js";
import { startPile } from "./pile.js";
import { startQueue } from "./queue.js";
import { showDeadEnd, showRoom, showUnloaded, withMatch } from "./room.js";
import { currentPath, onNavigate, resolveLinks, tidyAddress } from "./router.js";
import { followUpgrades } from "./upgrade.js";

const SCREENS =
  /^(|t|device|watch|you|(join|match|play|replay|t|tournament|watch)\/[^/]+|tournament\/[^/]+\/screen)$/;

const server = connect({
  onStatus(status, reason, cause) {
    showStatus(status, reason);
    noteNewLink();
    if (!cause) return;
    barred = true;
    visit.abort();
    showBarred(cause, reason);
  },
});
const root = find(document, "main");
let visit = new AbortController();
let barred = false;

/** @template Module @param {Promise<Module>} module */
const withWatch = (module) =>
  withAssets(module, import.meta.url, "../watch/watch.html", "../watch/watch.css");
/** @template Module @param {Promise<Module>} module @param {string[]} assets */
const withTournament = (module, ...assets) =>
  withAssets(module, import.meta.url, ...assets.map((path) => `../tournament/${path}`));
const loadEntry = () => withTournament(import("../tournament/entry.js"), "forms.html", "forms.css");
const loadTournament = () =>
  withTournament(withMatch(import("../tournament/page.js")), "page.html", "hud.css", "lounge.css");
const loadBigScreen = () =>
  withTournament(
    import("../tournament/screen/screen.js"),
    "screen/screen.html",
    "screen/screen.css",
    "screen/live.css",
    "screen/podium.css",
  );

/** The tiles' pictures are ready before the lobby shows, so that it appears whole. */
async function loadHome() {
  const covers = gamesWith("cover").map(
    async (game) => /** @type {const} */ ([game, await loadPart(game, "cover")]),
  );
  const loaded = await Promise.all(covers);
  return (/** @type {Screen} */ screen) => showHome(screen, new Map(loaded));
}

/** @param {string} path @returns {Promise<(screen: Screen, id: string) => void>} */
async function screenAt(path) {
  if (!SCREENS.test(path)) return (screen) => showDeadEnd(screen, "This link leads nowhere.");
  const [section, id, part] = path.split("/");
  if (section === "") return loadHome();
  if (section === "join") return (await withMatch(import("../lobby/join.js"))).showJoin;
  if (section === "replay") return (await withWatch(import("../watch/replay.js"))).showReplay;
  if (section === "watch" && !id) return (await withWatch(import("../watch/wall.js"))).showWall;
  if (part === "screen") return (await loadBigScreen()).showBigScreen;
  if (section === "device") return (await import("../you/arrival.js")).showArrival;
  if (section === "you") return (await import("../you/you.js")).showYou;
  if (section === "t") return (await loadEntry()).showEntry;
  if (section === "tournament") return (await loadTournament()).showTournament;
  if (section === "play") {
    await loadPart(id, "play"); // ahead of the room, which may start to run once it is opened
    return (screen) => showRoom(screen, server.open, id);
  }
  return (screen) => showRoom(screen, server.watch, id);
}

async function showScreen() {
  if (barred) return;
  visit.abort();
  visit = new AbortController();
  root.replaceChildren();
  const screen = { server, root, signal: visit.signal };
  const path = currentPath();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("data-to") === path ? "page" : null;
  }
  const show = await screenAt(path).catch(() => showUnloaded);
  if (!screen.signal.aborted) show(screen, path.split("/")[1]);
}

function linkToGames() {
  for (const [game, { navLabel }] of registry) {
    if (!navLabel) continue;
    const link = Object.assign(document.createElement("a"), { className: "wide", text: navLabel });
    link.dataset.to = `play/${game}`;
    find(document, 'nav [data-to="watch"]').before(link);
  }
}

startPile();
copeWithBlockedData();
tidyAddress();
linkToGames();
resolveLinks(document);
startNameForm(server);
startNotice(server);
followUpgrades(server);
const refreshInbox = startInbox(server);
const noteNewLink = startQueue(server);
showScreen();
onNavigate(() => {
  showScreen();
  refreshInbox();
  scrollTo(0, 0);
  root.focus({ preventScroll: true });
});
