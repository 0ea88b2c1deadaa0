/** @import { Screen } from "./types.js" */
import { find } from "./dom.js";
import { startInbox } from "./inbox.js";
import { showHome } from "./lobby.js";
import { startNameForm } from "./name.js";
import { showStatus } from "./notices.js";
import { startQueue } from "./queue.js";
import { showDeadEnd, showRoom } from "./room.js";
import { currentPath, onNavigate, resolveLinks } from "./router.js";
import { connect } from "./throwdown.js";

const server = connect({
  onStatus(status, reason) {
    showStatus(status, reason);
    noteNewLink();
  },
});
const root = find(document, "main");
let visit = new AbortController();

/** @param {string} path @returns {Promise<(screen: Screen, id: string) => void>} */
async function screenAt(path) {
  const [section, id] = path.split("/");
  if (section === "") return showHome;
  if (section === "join") return (await import("./join.js")).showJoin;
  if (section === "replay") return (await import("./replay.js")).showReplay;
  if (section === "watch" && !id) return (await import("./wall.js")).showWall;
  if (section === "play") return (screen) => showRoom(screen, server.open, id);
  if (section === "match" || section === "watch") return (screen) => showRoom(screen, server.watch, id);
  return (screen) => showDeadEnd(screen, "This link leads nowhere.");
}

/** @param {Screen} screen */
function showUnloaded(screen) {
  showDeadEnd(screen, "This screen could not be loaded. Reload the page once you are connected.");
}

async function showScreen() {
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

resolveLinks(document);
startNameForm(server);
const refreshInbox = startInbox(server);
const noteNewLink = startQueue(server);
showScreen();
onNavigate(() => {
  showScreen();
  refreshInbox();
  scrollTo(0, 0);
  root.focus({ preventScroll: true });
});
