/** @import { Screen } from "../types.js" */
import { mount } from "../shell/screen.js";
import { withAssets } from "../ui/assets.js";
import { find, setShown } from "../ui/dom.js";
import { mountDeleteMe } from "./delete-me.js";
import { mountDeviceLink } from "./device-link.js";
import { startHistory } from "./history.js";

await withAssets(Promise.resolve(), import.meta.url, "you.html", "you.css");

/** Shows the player's own page. @param {Screen} screen */
export function showYou(screen) {
  const page = mount(screen, "you", "Your games");
  startHistory(screen, page);
  const box = find(page, ".devices div");
  mountDeviceLink(box, screen.server, { next: "you" }).then(() => setShown(page, ".devices", !box.hidden));
  mountDeleteMe(find(page, "#delete-me"), screen.server);
}
