/** @import { Screen } from "./types.js" */
import { find } from "./dom.js";
import { startInbox } from "./inbox.js";
import { showHome } from "./lobby.js";
import { startNameForm } from "./name.js";
import { showStatus } from "./notices.js";
import { showDeadEnd, showRoom } from "./room.js";
import { currentPath, onNavigate, resolveLinks } from "./router.js";
import { connect } from "./throwdown.js";

const server = connect({ onStatus: showStatus });
const root = find(document, "main");
let visit = new AbortController();

/** @param {Screen} screen @param {string} path */
async function route(screen, path) {
  const [section, id] = path.split("/");
  if (section === "") showHome(screen);
  else if (section === "watch" && !id) {
    const { showWall } = await import("./wall.js");
    if (!screen.signal.aborted) showWall(screen);
  } else if (section === "replay") {
    const { showReplay } = await import("./replay.js");
    if (!screen.signal.aborted) showReplay(screen, id);
  }
  else if (section === "play") showRoom(screen, server.open, id);
  else if (section === "match" || section === "watch") showRoom(screen, server.watch, id);
  else showDeadEnd(screen, "This link leads nowhere.");
}

function showScreen() {
  visit.abort();
  visit = new AbortController();
  root.replaceChildren();
  route({ server, root, signal: visit.signal }, currentPath());
}

resolveLinks(document);
startNameForm(server);
const refreshInbox = startInbox(server);
showScreen();
onNavigate(() => {
  showScreen();
  refreshInbox();
  scrollTo(0, 0);
  root.focus({ preventScroll: true });
});
