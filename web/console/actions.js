import { find, setText } from "../static/ui/dom.js";
import { isolate } from "../static/ui/names.js";
import { call, messageOf } from "./api.js";

/** @import { Player, Room, Tournament } from "./types.js" */

const TOAST_MS = 5000;
let toastTimer = 0;

/** Fires "change" after each action. */
export const actions = new EventTarget();

// The second half of a double click must not press what the first has brought under the pointer.
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener(
    "click",
    (event) => {
      if (event.detail < 2) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}

/** @param {Player} player */
export function managePlayer({ id, name, banned }) {
  const dialog = open("#player");
  const [path, who, field] = [`players/${id}`, isolate(name), find(dialog, "input", HTMLInputElement)];
  setText(dialog, "bdi", name);
  setText(dialog, "code", id);
  setText(dialog, ".ban", banned ? "Unban" : "Ban");
  field.value = name;
  find(dialog, "form").onsubmit = (event) => {
    event.preventDefault();
    perform(dialog, `Renamed ${who}.`, "POST", `${path}/rename`, { name: field.value });
  };
  find(dialog, ".ban").onclick = () =>
    perform(
      dialog,
      `${banned ? "Unbanned" : "Banned"} ${who}.`,
      "POST",
      `${path}/${banned ? "unban" : "ban"}`,
    );
  find(dialog, ".delete").onclick = () => {
    dialog.close();
    confirm(
      `Delete ${who}?`,
      "Their name leaves every game, standing and record. This cannot be undone.",
      "Delete",
      (asked) => perform(asked, `Deleted ${who}.`, "DELETE", path),
    );
  };
}

/** @param {Room} room */
export function endRoom({ id, title }) {
  confirm(
    `End ${isolate(title)}?`,
    "The game stops at once for its players and spectators.",
    "End the game",
    (asked) => perform(asked, "Ended the game.", "POST", `rooms/${id}/end`),
  );
}

/** @param {Tournament} tournament */
export function endTournament({ id, title }) {
  confirm(
    `End ${isolate(title)}?`,
    "Its matches stop at once, and it cannot be started again.",
    "End the tournament",
    (asked) => perform(asked, "Ended the tournament.", "POST", `tournaments/${id}/end`),
  );
}

export function writeNotice() {
  const dialog = open("#notice");
  const field = find(dialog, "input", HTMLInputElement);
  field.select();
  find(dialog, "form").onsubmit = (event) => {
    event.preventDefault();
    const seconds = +find(dialog, "select", HTMLSelectElement).value;
    perform(dialog, "The notice is up.", "POST", "notice", { text: field.value, seconds });
  };
}

export function clearNotice() {
  perform(find(document, "#notice", HTMLDialogElement), "The notice is down.", "DELETE", "notice");
}

/** @param {string} question @param {string} consequence @param {string} verb @param {(dialog: HTMLDialogElement) => void} act */
function confirm(question, consequence, verb, act) {
  const dialog = open("#confirm");
  setText(dialog, "h2", question);
  setText(dialog, ".consequence", consequence);
  setText(dialog, ".confirm", verb);
  find(dialog, ".confirm").onclick = () => act(dialog);
}

/** @param {string} selector */
function open(selector) {
  const dialog = find(document, selector, HTMLDialogElement);
  setText(dialog, ".problem", "");
  find(dialog, ".stay").onclick = () => dialog.close();
  dialog.showModal();
  return dialog;
}

/**
 * Sends an action, one at a time from each dialog, which stays open to show a refusal.
 * @param {HTMLDialogElement} dialog @param {string} done @param {string} method @param {string} path @param {object} [body]
 */
async function perform(dialog, done, method, path, body) {
  if (dialog.ariaBusy) return;
  dialog.ariaBusy = "true";
  try {
    await call(method, path, { body });
    dialog.close();
    toast(done);
  } catch (error) {
    if (dialog.open) setText(dialog, ".problem", messageOf(error));
    else toast(messageOf(error));
  }
  dialog.ariaBusy = null;
  actions.dispatchEvent(new Event("change"));
}

/** @param {string} text */
function toast(text) {
  setText(document, "#toast", text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(document, "#toast", ""), TOAST_MS);
}
