// What the server's operator has to say to the player.

/** @import { Me } from "../types.js" */
/** @import { Cause, Connection } from "../throwdown.js" */
import { copyOf, find, offerFocus, setShown, setText } from "../ui/dom.js";
import { announce, setTitle } from "./notices.js";
import { ownURL } from "./router.js";

const DISMISSED = "throwdown.notice";

/** Shows the notice to everybody as a card, until it is cleared or this tab dismisses it. @param {Connection} server */
export function startNotice(server) {
  const card = find(document, "#notice");
  let shown = "";
  find(card, "button").onclick = () => {
    sessionStorage.setItem(DISMISSED, shown);
    card.hidden = true;
    offerFocus(find(document, "main"));
  };
  server.watch("me", (/** @type {Me} */ { notice = "" }) => {
    if (!notice) sessionStorage.removeItem(DISMISSED);
    if (notice === shown) return;
    shown = notice;
    setText(card, "strong", notice);
    card.hidden = !notice || notice === sessionStorage.getItem(DISMISSED);
    if (!card.hidden) announce(`Notice: ${notice}`);
  });
}

const BARRED = {
  banned: { title: "Banned", advice: "", action: "" },
  deleted: { title: "Deleted", advice: "You can start again as somebody new.", action: "Start again" },
  denied: { title: "Log in first", advice: "Log in to this site, and then try again.", action: "Try again" },
  origin: { title: "Not from this address", advice: "", action: "" },
};

/** Replaces the whole page, since nothing on it works any more. @param {Cause} cause @param {string} reason */
export function showBarred(cause, reason) {
  const { title, advice, action } = BARRED[cause];
  const page = copyOf("barred");
  setText(page, "h1", title);
  setText(page, "p", `${reason} ${advice}`.trim());
  setText(page, "button", action);
  setShown(page, "button", action);
  find(page, "button").onclick = () => (cause === "denied" ? location.reload() : location.assign(ownURL("")));
  for (const part of document.querySelectorAll("nav, #theme, #name-form, #name-notice, .inbox, .notices")) {
    part.toggleAttribute("hidden", true);
  }
  find(document, ".brand").inert = true;
  find(document, "main").replaceChildren(page);
  setTitle(find(page, "h1").textContent);
  find(page, "h1").focus();
}
