/** @import { Lobby, Me, Screen } from "./types.js" */
import { paintBoard, SAMPLE_BOARD } from "./board.js";
import { surface } from "./canvas.js";
import { copyOf, find, setRows, setShown, setText } from "./dom.js";
import { opponents } from "./inbox.js";
import { complain } from "./notices.js";
import { isFirstProfile, setLink, sharedURL } from "./router.js";
import { follow, mount, titleOf } from "./screen.js";
import { drawIcons } from "./shapes.js";

const AVATAR_COLOURS = 5;

/** Shows the games, who is online and what can be watched. @param {Screen} screen */
export function showHome(screen) {
  const page = mount(screen, "home", "");
  const live = find(page, ".columns").appendChild(copyOf("live"));
  drawIcons(page);
  surface(find(page, "canvas", HTMLCanvasElement), screen.signal, (pen) => paintBoard(pen, SAMPLE_BOARD));
  find(page, ".second-player", HTMLAnchorElement).href = sharedURL("?profile=2");
  setShown(page, ".second-player", isFirstProfile);

  /** @type {Me | undefined} */
  let me;
  /** @type {Lobby | undefined} */
  let lobby;
  function render() {
    if (!me || !lobby) return;
    renderGames(page, lobby);
    renderPlayers(screen, lobby, me);
    renderFinished(page, me);
    renderLive(live, lobby);
  }
  follow(screen, "me", (view) => {
    me = view;
    render();
  });
  follow(screen, "lobby", (view) => {
    lobby = view;
    render();
  });
}

/** Shows the running games alone. @param {Screen} screen */
export function showLive(screen) {
  const live = mount(screen, "watch", "Watch").appendChild(copyOf("live"));
  follow(screen, "lobby", (lobby) => renderLive(live, lobby));
}

/** Offers only the games that this server hosts. @param {HTMLElement} page @param {Lobby} lobby */
function renderGames(page, { games }) {
  for (const card of page.querySelectorAll("a[data-game]")) {
    card.toggleAttribute("hidden", !games[card.getAttribute("data-game") ?? ""]?.solo);
  }
  const forTwo = Object.entries(games).filter(([, { seats }]) => seats === 2);
  forTwo.sort(([a], [b]) => Number(b === "rpsls") - Number(a === "rpsls"));
  setRows(find(page, ".choices"), "choice", forTwo, (choice, { title }, game) => {
    const radio = find(choice, "input", HTMLInputElement);
    radio.value = game;
    radio.checked ||= !page.querySelector(".choices :checked");
    setText(choice, "span", { rpsls: "Five shapes", rps: "Classic" }[game] ?? title);
  });
}

/** @param {Screen} screen @param {Lobby} lobby @param {Me} me */
function renderPlayers({ root, server }, lobby, me) {
  const others = Object.entries(lobby.players).filter(([id]) => id !== me.id);
  setText(root, ".online .count", `${Math.max(lobby.online, 1)} online`);
  setShown(root, ".online .empty", others.length === 0);
  setShown(root, ".online fieldset", others.length > 0);
  setRows(find(root, ".online ul"), "player", others, (row, { name, busy, bot }, id) => {
    setAvatar(row, name, id);
    setText(row, "bdi", name);
    setText(row, "small", [bot && "Bot", busy && "In a match"].filter(Boolean).join(" · "));
    const button = find(row, "button");
    button.ariaLabel = `Challenge ${name}`;
    button.onclick = () => {
      const game = find(root, ".choices :checked", HTMLInputElement).value;
      server.request("challenge", { to: id, game }).catch(complain);
    };
  });
}

/** @param {HTMLElement} page @param {Me} me */
function renderFinished(page, me) {
  const finished = Object.entries(me.rooms).filter(([, { over }]) => over);
  setShown(page, ".finished", finished.length > 0);
  setRows(find(page, ".finished ul"), "listing", finished, (row, room, id) => {
    fillListing(row, opponents(room), titleOf(room.game), id);
    setText(row, ".action", "Result");
    setLink(find(row, "a", HTMLAnchorElement), `match/${id}`);
  });
}

/** @param {HTMLElement} panel @param {Lobby} lobby */
function renderLive(panel, { rooms, games }) {
  const listings = Object.entries(rooms).sort(([, a], [, b]) => b.watchers - a.watchers);
  setText(panel, ".count", `${listings.length} live`);
  setShown(panel, ".empty", listings.length === 0);
  setRows(find(panel, "ul"), "listing", listings, (row, { game, title, watchers }, id) => {
    fillListing(row, title, `${games[game]?.title ?? game} · ${watchers} watching`, id);
    setLink(find(row, "a", HTMLAnchorElement), `watch/${id}`);
  });
}

/** @param {HTMLElement} row @param {string} title @param {string} detail @param {string} id */
function fillListing(row, title, detail, id) {
  setAvatar(row, title, id);
  setText(row, "bdi", title);
  setText(row, "small", detail);
}

/** @param {HTMLElement} row @param {string} name @param {string} id */
function setAvatar(row, name, id) {
  setText(row, ".avatar", [...name][0] ?? "");
  find(row, ".avatar").dataset.colour = `${id.charCodeAt(id.length - 1) % AVATAR_COLOURS}`;
}
