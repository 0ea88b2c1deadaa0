/** @import { Me } from "../types.js" */
/** @import { Connection } from "../throwdown.js" */
import { serverAt } from "../connection/address.js";
import { keyStorage } from "../connection/storage.js";
import { isLocalOnly, offerCopy } from "../shell/links.js";
import { announce } from "../shell/notices.js";
import { withAssets } from "../ui/assets.js";
import { copyOf, find, offerFocus, setShown, setText } from "../ui/dom.js";
import { callDeviceLink } from "./device-api.js";

/**
 * Fills a container with a button that makes a one-time link, by which another device becomes this player.
 * It hides the container where the site's own login decides who is who.
 * @param {HTMLElement} container @param {Connection} connection
 * @param {{next?: string}} [options] The screen that the other device then opens, such as "tournament/k3X".
 */
export async function mountDeviceLink(container, connection, { next = "" } = {}) {
  const asking = callDeviceLink("").catch(() => ({ offered: true })); // a press then says what is wrong
  const { offered } = await withAssets(asking, import.meta.url, "device-link.html", "device-link.css");
  if (!offered) container.hidden = true;
  if (!offered) return;
  const box = copyOf("device-link");
  container.replaceChildren(box);
  const make = find(box, ".make", HTMLButtonElement);
  let expiry = 0;

  /** @param {string} problem */
  function showNoLink(problem) {
    setShown(box, ".made", false);
    setText(box, ".problem", problem);
    offerFocus(make);
  }

  make.onclick = async () => {
    if (make.ariaBusy) return;
    make.ariaBusy = "true";
    try {
      const player = await playerOf(connection);
      const key = keyStorage().getItem(serverAt(document.baseURI).keyName) ?? "";
      const link = await callDeviceLink("", { player, key, next });
      showLink(box, link.url, link.qr, link.expires_in);
      clearTimeout(expiry);
      expiry = setTimeout(showNoLink, link.expires_in * 1000, "That link has expired.");
    } catch (error) {
      setText(box, ".problem", /** @type {Error} */ (error).message);
    }
    make.ariaBusy = null;
  };
}

/** @param {Connection} connection @returns {Promise<string>} */
function playerOf(connection) {
  return new Promise((resolve) => {
    const me = connection.watch("me", (/** @type {Me} */ { id }) => {
      me.stop();
      resolve(id);
    });
  });
}

/** @param {HTMLElement} box @param {string} url @param {string} qr An SVG image. @param {number} seconds */
function showLink(box, url, qr, seconds) {
  const field = find(box, "input", HTMLInputElement);
  field.value = url;
  offerCopy(field, find(box, ".copy"));
  find(box, ".qr").replaceChildren(new DOMParser().parseFromString(qr, "image/svg+xml").documentElement);
  setShown(box, ".qr", !isLocalOnly(url));
  setShown(box, ".local-only", isLocalOnly(url));
  setText(box, ".minutes", Math.round(seconds / 60));
  setText(box, ".problem", "");
  setText(box, ".make", "Make a new link");
  setShown(box, ".made", true);
  announce("Your link is ready.");
}
