import { isLocalOnly, offerLink, publicURL } from "../shell/links.js";
import { isFirstProfile, sharedURL } from "../shell/router.js";
import { copyOf, find, setShown } from "../ui/dom.js";

/** Fills a box with the link to a screen that lets others in, and its QR code. @param {HTMLElement} box @param {string} path */
export function showInvite(box, path) {
  if (box.dataset.invite === path) return;
  box.dataset.invite = path;
  box.replaceChildren(copyOf("pass-on"));
  const field = find(box, "input", HTMLInputElement);
  offerLink(field, path, find(box, ".copy"));
  const ours = field.value === publicURL(path);
  const local = ours && isLocalOnly(field.value);
  setShown(box, ".local-only", local);
  setShown(box, "figure", ours && !local);
  if (ours && !local) find(box, "figure img", HTMLImageElement).src = `api/qr/${path}`;
  find(box, ".second-player", HTMLAnchorElement).href = sharedURL(`${path}?profile=2`);
  setShown(box, ".second-player", local && isFirstProfile);
}
