/** @import { Connection, News } from "../throwdown.js" */
import { find, setRows, setShown, setText } from "../ui/dom.js";
import { announce, showError } from "./notices.js";
import { go, setLink } from "./router.js";

/** @type {Partial<Record<News["kind"], string>>} */
const LINKS = { room: "Return to room", match: "Return to match", forfeit: "See the result" };

/** @param {News} item */
const keyOf = ({ kind, id }) => `${kind} ${id}`;

/**
 * Shows a card for each forfeit, and for each running match and rematch offer that is not on the screen.
 * @param {Connection} server @param {(room: string, tournament?: string) => boolean} isOnScreen
 * @returns {() => void} What to call when the screen changes.
 */
export function startMatchCards(server, isOnScreen) {
  /** @type {Map<string, News>} */
  let news = new Map();
  /** @type {Set<string>} */
  const dismissed = new Set();

  /** @param {News} item */
  const isDue = (item) =>
    !dismissed.has(keyOf(item)) && (item.kind === "forfeit" || !isOnScreen(item.id, item.tournament));

  function render() {
    const list = find(document, "#running");
    const focused = list.contains(document.activeElement);
    const due = [...news].filter(([, item]) => isDue(item));
    setRows(list, "match-card", due, fill);
    if (focused && !list.contains(document.activeElement))
      find(document, "main").focus({ preventScroll: true });
  }

  /** @param {HTMLElement} card @param {News} item @param {string} key */
  function fill(card, { kind, id, text, tournament }, key) {
    const link = find(card, "a", HTMLAnchorElement);
    card.classList.toggle("urgent", kind === "rematch");
    setText(card, "strong", text);
    setText(card, "a", LINKS[kind] ?? "");
    setLink(link, tournament ? `tournament/${tournament}` : `match/${id}`);
    setShown(card, "a", LINKS[kind] && !isOnScreen(id));
    setShown(card, ".accept", kind === "rematch");
    setShown(card, ".withdraw", kind === "offer");
    setShown(card, ".dismiss", ["room", "rematch", "forfeit"].includes(kind));
    if (kind === "forfeit") link.onclick = () => void dismissed.add(key);
    find(card, ".accept").onclick = () => acceptRematch(server, id);
    find(card, ".withdraw").onclick = () => server.request("withdraw", { topic: id }).catch(showError);
    find(card, ".dismiss").onclick = () => {
      dismissed.add(key);
      render();
    };
  }

  server.news((items) => {
    const before = news;
    news = new Map(items.filter(({ kind }) => kind !== "challenge").map((item) => [keyOf(item), item]));
    for (const key of dismissed) if (!news.has(key)) dismissed.delete(key);
    for (const [key, item] of news) {
      if (!before.has(key) && isDue(item) && ["rematch", "forfeit"].includes(item.kind)) announce(item.text);
    }
    render();
  });
  return render;
}

/** Only a connection that watches a room may start it. @param {Connection} server @param {string} id */
function acceptRematch(server, id) {
  const room = server.watch(id, () => {});
  room
    .request("start")
    .then(() => go(`match/${id}`), showError)
    .finally(room.stop);
}
