/** @import { Draw } from "../games/types.js" */
/** @import { Listing, Lobby, Me, Room, Screen } from "../types.js" */
import { hasPart, hostedGame, learnGames, titleOf } from "../games/registry.js";
import { startStage } from "../games/stage.js";
import { setLink } from "../shell/router.js";
import { follow, mount } from "../shell/screen.js";
import { find, setShown, setText } from "../ui/dom.js";
import { isolate, tag } from "../ui/names.js";
import { startPictures } from "./pictures.js";
import { Slots } from "./slots.js";

const BOARDS = 12;
const LIVE_MATCHES = 8;
/** The most rooms that the lobby lists. */
const LISTED = 50;
const STAMPS = { ready: "Game over", playing: "", paused: "Paused", over: "Game over" };

/** Shows solo games and matches, each drawn by its game's module. Free slots go to the most watched. @param {Screen} screen */
export function showWall(screen) {
  const page = mount(screen, "wall", "Watch");
  const showBoards = startBoards(screen, page, render);
  const showMatches = startMatches(screen, page, render);
  /** @type {{me?: Me, lobby?: Lobby}} */
  const views = {};

  function render() {
    const { me, lobby } = views;
    if (!me || !lobby) return;
    learnGames(lobby.games);
    nameGames(page, Object.keys(lobby.games).filter(isBoard));
    const running = Object.entries(lobby.rooms).sort(([, a], [, b]) => b.watchers - a.watchers);
    // Watching their own game would count as the player's return, and it would run on unattended.
    const games = running.filter(([id, { game }]) => isBoard(game) && !me.rooms[id]);
    const matches = running.filter(([, { game }]) => !isBoard(game));
    const lobbyIsCut = running.length >= LISTED;
    showBoards(games, lobbyIsCut);
    showMatches(matches, lobbyIsCut);
  }

  for (const topic of /** @type {const} */ (["me", "lobby"])) {
    follow(screen, topic, (view) => {
      views[topic] = view;
      render();
    });
  }
}

/** @param {HTMLElement} page @param {string[]} games */
function nameGames(page, games) {
  const titles = games.map(titleOf);
  setText(page, ".no-boards h2", `Nobody is playing ${titles.join(" or ") || "alone"}`);
  setText(page, ".no-boards a", `Play ${titles[0] ?? "a game"}`);
  setLink(find(page, ".no-boards a", HTMLAnchorElement), games[0] ? `play/${games[0]}` : "");
}

/** Whether a game is only ever played alone, and can be drawn. @param {string} game */
function isBoard(game) {
  const { solo, seats } = hostedGame(game) ?? {};
  return solo && !seats && hasPart(game, "mount");
}

/** @typedef {(screen: Screen, page: HTMLElement, render: () => void) => (listed: [string, Listing][], lobbyIsCut: boolean) => void} Section */

/** @type {Section} */
function startBoards(screen, page, render) {
  /** The boards that are playing by their own account, which holds when the lobby has no room for them. @type {Map<string, Listing>} */
  const playing = new Map();
  /** @type {Map<string, Listing>} */
  let games = new Map();
  /** @type {Slots<Listing>} */
  const slots = new Slots(find(page, ".boards"), screen.signal, {
    template: "tile",
    limit: BOARDS,
    onVacancy: render,
    open(tile, id, life, { game }) {
      linkTo(tile, id);
      const draw = startStage({ ...screen, signal: life }, find(tile, ".picture"), game);
      watchBoard(
        screen.server,
        tile,
        id,
        life,
        (view, events) => draw("thumbnail", view, events),
        (isPlaying) => {
          const listing = games.get(id);
          if (isPlaying && listing) playing.set(id, listing);
          else playing.delete(id);
          render();
        },
      );
    },
    fill(tile, listing) {
      if (!listing) return;
      const namesakes = [...games.values()].filter(({ title }) => title === listing.title);
      setText(tile, "bdi", listing.title);
      setText(tile, ".audience", `${listing.watchers} watching`);
      setShown(tile, ".seat-tag", namesakes.length > 1);
    },
  });

  return (listed, lobbyIsCut) => {
    games = new Map([...playing, ...listed]);
    slots.show(games);
    const shown = slots.keys.filter((id) => games.has(id)).length;
    setText(
      page,
      ".more-boards",
      `Showing ${shown} of ${lobbyIsCut ? "at least " : ""}${games.size} live games.`,
    );
    setShown(page, ".more-boards", shown > 0 && (shown < games.size || lobbyIsCut));
    setShown(page, ".no-boards", slots.keys.length === 0);
  };
}

/**
 * @param {Screen["server"]} server @param {HTMLElement} tile @param {string} id @param {AbortSignal} signal
 * @param {Draw} draw @param {(isPlaying: boolean) => void} onStatus
 */
function watchBoard(server, tile, id, signal, draw, onStatus) {
  /** @param {Room<unknown>["status"]} status */
  function showStatus(status) {
    if (status === tile.dataset.status) return;
    tile.dataset.status = status;
    setText(tile, ".ended", STAMPS[status]);
    setShown(tile, ".ended", STAMPS[status]);
    onStatus(status === "playing");
  }

  /** @type {Draw} */
  function onView(view, events) {
    draw(view, events);
    setText(tile, ".seat-tag", tag(view.seats.a.id));
    showStatus(view.status);
  }

  const room = server.watch(id, onView, ({ code }) =>
    showStatus(code === "gone" || code === "not_found" ? "over" : "paused"),
  );
  signal.addEventListener("abort", room.stop);
}

/** @type {Section} */
function startMatches({ server, signal }, page, render) {
  const showPicture = startPictures(server, LIVE_MATCHES);
  let absence = "";
  /** @type {Slots<Listing>} */
  const slots = new Slots(find(page, ".bouts ul"), signal, {
    template: "bout",
    limit: Infinity,
    onVacancy: render,
    open(row, id, life, { game }) {
      linkTo(row, id);
      if (hasPart(game, "mount")) showPicture(find(row, ".picture"), id, game, life);
    },
    fill(row, listing) {
      row.classList.toggle("gone", !listing);
      setText(row, ".button", listing ? "Watch" : absence);
      if (!listing) return;
      setText(row, "bdi", listing.title.split(" vs ").map(isolate).join(" vs "));
      setText(row, "small", `${titleOf(listing.game)} · ${listing.watchers} watching`);
    },
  });

  return (listed, lobbyIsCut) => {
    // A match may drop off a full list and still be running.
    absence = lobbyIsCut ? "Unlisted" : "Over";
    slots.show(new Map(listed));
    setShown(page, ".more-bouts", lobbyIsCut);
    setShown(page, ".no-bouts", slots.keys.length === 0 && !lobbyIsCut);
  };
}

/** @param {HTMLElement} row @param {string} id */
function linkTo(row, id) {
  setLink(find(row, "a", HTMLAnchorElement), `watch/${id}`);
}
