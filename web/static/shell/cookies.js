import { framerSettings } from "../connection/frame.js";
import { keepsGuests, usableStorage } from "../connection/storage.js";
import { copyOf, find } from "../ui/dom.js";
import { announce } from "./notices.js";

/** Whether a reload finds the same player. */
export const keepsPlayer = () => keepsGuests() || Boolean(framerSettings().login);

/** Lets every screen use storage unguarded, and tells a player whose browser keeps neither a cookie nor a key what that costs. */
export function copeWithBlockedData() {
  for (const name of /** @type {const} */ (["localStorage", "sessionStorage"])) {
    Object.defineProperty(window, name, { value: usableStorage(name) });
  }
  if (keepsPlayer()) return;
  const card = find(document, ".inbox").appendChild(copyOf("no-cookies"));
  find(card, "button").onclick = () => {
    card.remove();
    find(document, "main").focus({ preventScroll: true });
  };
  announce(find(card, "p").textContent);
}
