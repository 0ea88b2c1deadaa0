import { find, setShown, setText } from "../static/ui/dom.js";
import { actions, clearNotice, writeNotice } from "./actions.js";
import { call, poll } from "./api.js";
import { duration } from "./format.js";
import { followHealth } from "./health.js";
import { followLists } from "./lists.js";

const TYPING_MS = 250;

const search = find(document, "#search", HTMLInputElement);
const banned = find(document, "#banned", HTMLInputElement);
let following = new AbortController();
let typing = 0;

function refresh() {
  following.abort();
  following = new AbortController();
  followLists(search.value.trim(), banned.checked, following.signal);
  poll(() => call("GET", "notice").then(showNotice, () => {}), following.signal); // the health line reports an outage
}

/** @param {{text: string, seconds: number}} notice */
function showNotice({ text, seconds }) {
  setShown(document, "#shown", text);
  setText(
    document,
    "#shown small",
    seconds ? `Everybody sees, for another ${duration(seconds)}:` : "Everybody sees:",
  );
  setText(document, "#shown bdi", text);
}

search.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(refresh, TYPING_MS);
};
banned.onchange = refresh;
actions.addEventListener("change", refresh);
find(document, "#notify").onclick = writeNotice;
find(document, "#shown button").onclick = clearNotice;
followHealth();
refresh();
