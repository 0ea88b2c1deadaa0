/** @import { Connection } from "../throwdown.js" */
import { showError } from "../shell/notices.js";
import { withAssets } from "../ui/assets.js";
import { confirmWith, copyOf, find } from "../ui/dom.js";

await withAssets(Promise.resolve(), import.meta.url, "delete-me.html", "delete-me.css");

/** Fills a container with "Delete me". The shell says when it is done. @param {HTMLElement} container @param {Connection} server */
export function mountDeleteMe(container, server) {
  const box = copyOf("deleting");
  const dialog = find(box, "dialog", HTMLDialogElement);
  find(box, ".ask").onclick = () => dialog.showModal();
  confirmWith(dialog, () => server.request("forget").catch(showError));
  container.replaceChildren(box);
}
