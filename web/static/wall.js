/** @import { Listing, Lobby, Me, Room, Screen, Tetris } from "./types.js" */
import "./watch-style.js";
import { paintBoard } from "./board.js";
import { surface } from "./canvas.js";
import { find, setRows, setShown, setText } from "./dom.js";
import { tag } from "./names.js";
import { setLink } from "./router.js";
import { follow, mount, titleOf } from "./screen.js";

const BOARDS = 12;

/** Shows the most watched Tetris games live, and lists the running matches. @param {Screen} screen */
export function showWall(screen) {
  const page = mount(screen, "wall", "Watch");
  const showBoards = startBoards(screen, find(page, ".boards"));
  /** @type {{me?: Me, lobby?: Lobby}} */
  const views = {};

  function render() {
    const { me, lobby } = views;
    if (!me || !lobby) return;
    const running = Object.entries(lobby.rooms).sort(([, a], [, b]) => b.watchers - a.watchers);
    // Watching their own game would count as the player's return, and it would run on unattended.
    const games = running.filter(([id, { game }]) => game === "tetris" && !me.rooms[id]);
    const matches = running.filter(([, { game }]) => game !== "tetris");
    showBoards(games.slice(0, BOARDS));
    setRows(find(page, ".bouts ul"), "bout", matches, (row, listing, id) => {
      fillListing(row, listing, id);
      setText(row, "small", `${titleOf(listing.game)} · ${listing.watchers} watching`);
    });
    setShown(page, ".no-boards", games.length === 0);
    setShown(page, ".no-bouts", matches.length === 0);
  }

  for (const topic of /** @type {const} */ (["me", "lobby"])) {
    follow(screen, topic, (view) => {
      views[topic] = view;
      render();
    });
  }
}

/**
 * Keeps one subscription for each board on the wall, and none for those that have left it.
 * @param {Screen} screen @param {HTMLElement} list @returns {(games: [string, Listing][]) => void}
 */
function startBoards({ server, signal }, list) {
  /** @type {Map<string, {tile: HTMLElement, watch: AbortController}>} */
  const boards = new Map();
  /** @param {[string, Listing][]} games */
  function show(games) {
    setRows(list, "tile", games, (tile, listing, id) => {
      if (!boards.has(id)) boards.set(id, { tile, watch: watchBoard(server, tile, id) });
      fillListing(tile, listing, id);
      setText(tile, ".audience", `${listing.watchers} watching`);
      setShown(tile, ".seat-tag", games.filter(([, { title }]) => title === listing.title).length > 1);
    });
    for (const [id, { tile, watch }] of boards) {
      if (tile.parentNode) continue;
      watch.abort();
      boards.delete(id);
    }
    if (list.matches(":focus-within")) return; // moving a tile would drop the focus
    games.forEach(([id], place) => {
      const tile = boards.get(id)?.tile;
      if (tile && tile !== list.children[place]) list.children[place].before(tile);
    });
  }
  signal.addEventListener("abort", () => show([]));
  return show;
}

/** @param {Screen["server"]} server @param {HTMLElement} tile @param {string} id */
function watchBoard(server, tile, id) {
  const watch = new AbortController();
  /** @type {Tetris | undefined} */
  let state;
  const canvas = find(tile, "canvas", HTMLCanvasElement);
  const repaint = surface(canvas, watch.signal, (pen) => state && paintBoard(pen, state));
  const room = server.watch(id, (/** @type {Room<Tetris>} */ view) => {
    if (view.state !== state) repaint();
    state = view.state;
    setText(tile, ".seat-tag", tag(view.seats.a.id));
    setShown(tile, ".ended", view.status === "over");
  });
  watch.signal.addEventListener("abort", room.stop);
  return watch;
}

/** @param {HTMLElement} row @param {Listing} listing @param {string} id */
function fillListing(row, { title }, id) {
  setText(row, "bdi", title);
  setLink(find(row, "a", HTMLAnchorElement), `watch/${id}`);
}
