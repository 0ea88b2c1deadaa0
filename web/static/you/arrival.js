/** @import { Me, Screen } from "../types.js" */
/** @import { RequestError } from "../throwdown.js" */
import { showDeadEnd } from "../shell/room.js";
import { ownURL } from "../shell/router.js";
import { follow, mount } from "../shell/screen.js";
import { withAssets } from "../ui/assets.js";
import { find, setText } from "../ui/dom.js";
import { isolate, tagsAmong } from "../ui/names.js";
import { setSentence } from "../ui/sentence.js";
import { callDeviceLink } from "./device-api.js";

await withAssets(Promise.resolve(), import.meta.url, "device-link.html", "device-link.css");

const TOKEN_KEY = "throwdown.v1.device";

/** Shows a device link to the device that opened it. Only a press spends it, so a preview cannot. @param {Screen} screen */
export async function showArrival(screen) {
  const token = location.hash.slice(1) || history.state?.[TOKEN_KEY];
  // The secret leaves the address bar, and a reload still finds it.
  history.replaceState({ ...history.state, [TOKEN_KEY]: token }, "", ownURL("device"));
  try {
    const { id, name, next } = await callDeviceLink("/peek", { token });
    if (!screen.signal.aborted) ask(screen, token, { id, name, next });
  } catch (error) {
    if (screen.signal.aborted) return;
    const { code, message } = /** @type {RequestError} */ (error);
    const passing = code === "offline" || code === "unavailable";
    showDeadEnd(screen, passing ? "The link cannot be checked just now. Reload the page." : message);
  }
}

/** @param {Screen} screen @param {string} token @param {{id: string, name: string, next: string}} link */
function ask(screen, token, link) {
  const page = mount(screen, "arrival", "Link this device");
  const confirm = find(page, ".confirm");
  const goOn = () => location.replace(ownURL(link.next));
  setSentence(find(page, "h1"), `Play here as ${isolate(link.name)}?`);

  follow(screen, "me", (/** @type {Me} */ me) => {
    if (me.id === link.id) {
      const reason = "This browser is that player already. Open the link on your other device.";
      return showDeadEnd(screen, reason, "It is you");
    }
    const name = `${isolate(me.name)} ${tagsAmong({ [me.id]: me, [link.id]: link })(me.id)}`.trimEnd();
    setSentence(find(page, ".current"), `This device now plays as ${name}.`);
  });

  confirm.onclick = async () => {
    if (confirm.ariaBusy) return;
    confirm.ariaBusy = "true";
    await callDeviceLink("/claim", { token }).then(goOn, (error) => {
      setText(page, ".problem", error.message);
      confirm.ariaBusy = null;
    });
  };
}
