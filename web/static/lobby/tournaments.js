/** @import { Lobby, Me, Screen } from "../types.js" */
import { titleOf } from "../games/registry.js";
import { toast } from "../shell/notices.js";
import { go } from "../shell/router.js";
import { reloadWhenItHelps } from "../shell/upgrade.js";
import { readCode } from "../tournament/code.js";
import { withAssets } from "../ui/assets.js";
import { find, setRows } from "../ui/dom.js";
import { fillRow, linkRow } from "./rows.js";

const loadHostForm = () =>
  withAssets(
    import("../tournament/host-form.js"),
    import.meta.url,
    "../tournament/forms.html",
    "../tournament/forms.css",
  );

/**
 * Offers to host a tournament or to join one, and lists the player's own.
 * @param {Screen} screen @param {HTMLElement} panel @returns {(lobby: Lobby, me: Me, chosen: string) => void}
 */
export function startTournaments(screen, panel) {
  find(panel, "form").onsubmit = (event) => {
    event.preventDefault();
    const code = readCode(find(panel, "input", HTMLInputElement).value);
    go(code ? `t/${code}` : "t");
  };
  return ({ games }, { tournaments = {} }, chosen) => {
    panel.hidden = !chosen;
    find(panel, ".to-host").onclick = () =>
      loadHostForm().then(
        ({ askToHost }) => askToHost(screen, games, chosen),
        () => {
          toast("The form could not be loaded. Reload the page once you are connected.");
          reloadWhenItHelps(screen.signal);
        },
      );
    const own = Object.entries(tournaments).sort(([, a], [, b]) => Number(a.over ?? 0) - Number(b.over ?? 0));
    setRows(find(panel, "ul"), "listing", own, (row, { game, title, host, over }, id) => {
      fillRow(
        row,
        id,
        title,
        `${titleOf(game)} · ${over ? "Over" : host ? "You are the host" : "You are in"}`,
      );
      linkRow(row, over ? "Standings" : "Open", `tournament/${id}`);
    });
  };
}
