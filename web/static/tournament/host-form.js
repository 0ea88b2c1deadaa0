/** @import { HostedGame, Lobby, Screen } from "../types.js" */
import { titleOf } from "../games/registry.js";
import { optionFields } from "../lobby/options.js";
import { go } from "../shell/router.js";
import { copyOf, find, setRows, setShown, setText } from "../ui/dom.js";
import { onSubmit } from "./submit.js";

/**
 * Asks what tournament to make, makes it, and goes there.
 * @param {Screen} screen @param {Lobby["games"]} games @param {string} game The one to suggest.
 */
export function askToHost({ server, root, signal }, games, game) {
  if (signal.aborted || root.querySelector(".host-form")) return;
  const dialog = /** @type {HTMLDialogElement} */ (root.appendChild(copyOf("host-form")));
  const title = find(dialog, "[name=title]", HTMLInputElement);
  const minutes = find(dialog, "[name=minutes]", HTMLInputElement);
  const details = find(dialog, "details", HTMLDetailsElement);
  /** Those that the host has changed. @type {Record<string, number>} */
  let options = {};

  /** @param {string} chosen */
  function choose(chosen) {
    game = chosen;
    options = {};
    const fields = optionFields(games[game].options ?? {}, arenaValues(games[game]), (name, value) => {
      options[name] = value;
    });
    find(dialog, ".options").replaceChildren(...fields);
    setShown(dialog, "details", fields.length > 0);
  }

  const matches = Object.entries(games).filter(([, { seats }]) => seats);
  matches.sort(([a], [b]) => Number(b === game) - Number(a === game));
  setRows(find(dialog, ".choices"), "choice", matches, (choice, _, name) => {
    const onchange = () => choose(name);
    Object.assign(find(choice, "input"), { checked: name === game, onchange });
    setText(choice, "span", titleOf(name));
  });
  choose(game);

  // A browser cannot point at a field that is folded away.
  details.addEventListener("invalid", () => details.toggleAttribute("open", true), true);
  onSubmit(find(dialog, "form"), async () => {
    const { topic } = await server.request("host", {
      game,
      title: title.value.trim() || title.placeholder,
      seconds: minutes.valueAsNumber * 60,
      options,
    });
    if (!signal.aborted) go(`tournament/${topic}`);
  });
  find(dialog, ".cancel").onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}

/** @param {HostedGame} hosted */
function arenaValues({ options = {} }) {
  return Object.fromEntries(
    Object.entries(options).map(([name, option]) => [name, option.arena ?? option.default]),
  );
}
