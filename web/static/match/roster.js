/** @import { Room, Seat } from "../types.js" */
/** @import { Subscription } from "../throwdown.js" */

import { announce, showError, toast } from "../shell/notices.js";
import { confirmWith, find, setRows, setShown, setText } from "../ui/dom.js";
import { ordinal, seatName, seatTag } from "../ui/names.js";
import { setSentence, spoken } from "../ui/sentence.js";
import { isHost, isRunning, seatsWhere } from "./seats.js";

/**
 * Lists the players, by rank once a game is over, and lets the host remove them.
 * @param {HTMLElement} page @param {Subscription} room @param {Room<unknown>} first
 * @returns {(view: Room<unknown>) => void}
 */
export function startRoster(page, room, first) {
  const list = find(page, ".roster");
  const dialog = find(page, ".removing", HTMLDialogElement);
  let previous = first;

  /** A person cannot come back in, so the host is asked first. @param {Room<unknown>} view @param {string} seat */
  function remove(view, seat) {
    const { id, bot, away } = view.seats[seat];
    const kick = () =>
      room.request("kick", { player: id }).then(() => list.focus({ preventScroll: true }), showError);
    if (bot && !away && !isRunning(view)) return kick();
    setSentence(find(dialog, "h2"), `Remove ${seatName(view, seat)}?`);
    confirmWith(dialog, kick);
    dialog.showModal();
  }

  return (view) => {
    const { seats, ranks = {} } = view;
    const listed = seatsWhere(view, ({ left }, seat) => !left || ranks[seat] || isRunning(view));
    listed.sort((a, b) => (ranks[a] ?? listed.length + 1) - (ranks[b] ?? listed.length + 1));
    /** @type {[string, string][]} */
    const entries = listed.map((seat) => [seats[seat].id, seat]);
    /** @param {HTMLElement} row @param {string} seat */
    const fill = (row, seat) => {
      const player = seats[seat];
      row.dataset.rank = `${ranks[seat] ?? ""}`;
      row.classList.toggle("absent", Boolean(player.away || player.left || player.out));
      setText(row, ".rank", ranks[seat] ? ordinal(ranks[seat]) : "");
      setText(row, "bdi", player.name);
      setText(row, "small", notesOn(view, seat).join(" · "));
      setShown(row, "button", isHost(view) && seat !== view.you && !player.left);
      find(row, "button").ariaLabel = spoken(`Remove ${seatName(view, seat)}`);
      find(row, "button").onclick = () => remove(view, seat);
    };
    setRows(list, "seat", entries, fill, { sorted: true });
    if (dialog.open && !isHost(view)) dialog.close();
    reportChanges(previous, view);
    previous = view;
  };
}

/** @param {Room<unknown>} view @param {string} seat */
function notesOn(view, seat) {
  const player = view.seats[seat];
  return [
    seatTag(view, seat),
    seat === view.you && "You",
    seat === view.host && "Host",
    player.bot && !player.away && "Bot",
    player.out && "Out",
    player.waiting && view.status !== "ready" && "In the next game",
    player.rematch && "Wants a rematch",
    (isRunning(view) || !view.final) && whereabouts(player),
  ].filter(Boolean);
}

/** @param {Seat} player */
function whereabouts({ left, away, bot, forfeit_in }) {
  if (left) return "Left";
  if (forfeit_in) return `Away: forfeits in ${forfeit_in} s`;
  return away && (bot ? "Away: a bot is playing" : "Away");
}

/** Tells of those who come and go, and of a new host. @param {Room<unknown>} before @param {Room<unknown>} view */
function reportChanges(before, view) {
  /** @param {Room<unknown>} here @param {Room<unknown>} there */
  const onlyIn = (here, there) =>
    seatsWhere(
      here,
      ({ id, left }) => !left && !Object.values(there.seats).some((s) => s.id === id && !s.left),
    );
  if (!view.host || !before.host) return;
  const news = [
    ...onlyIn(view, before).map((seat) => `${seatName(view, seat)} has joined.`),
    ...onlyIn(before, view).map((seat) => `${seatName(before, seat)} has left.`),
  ];
  if (news.length > 0) announce(spoken(news.join(" ")));
  if (view.seats[view.host].id === before.seats[before.host].id) return;
  toast(isHost(view) ? "You are now the host." : `${seatName(view, view.host)} is now the host.`);
}
