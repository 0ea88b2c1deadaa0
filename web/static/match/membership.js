/** @import { Room, Screen } from "../types.js" */
import { onOutage, showError } from "../shell/notices.js";
import { find, setShown, setText } from "../ui/dom.js";
import { ownSeat, wasClosed } from "./seats.js";

/**
 * Tells a player who has lost their seat in a host's room, and brings back one who was only away.
 * @param {Screen} screen @param {HTMLElement} notice @returns {(view: Room<unknown>) => void}
 */
export function watchMembership({ server, signal }, notice) {
  let invite = "";
  let wasSeated = false;
  let arriving = true;
  onOutage(signal, () => {
    arriving = true;
  });
  const rejoin = () => server.request("accept", { challenge: invite });
  find(notice, "button").onclick = () => rejoin().catch((error) => tell(error.message, false));

  /** @param {string} text @param {boolean} mayReturn */
  function tell(text, mayReturn) {
    notice.hidden = !text;
    setText(notice, "p", text);
    setShown(notice, "button", mayReturn);
  }

  return (view) => {
    const own = ownSeat(view);
    invite = view.invite ?? invite;
    if (own || wasClosed(view)) tell("", false);
    else if (wasSeated && invite && arriving) tell("You lost your seat while you were away.", true);
    else if (wasSeated && invite) tell("You have been removed from this room. You can still watch.", false);
    // A game that takes players as it runs takes back one who forfeited. In any other this changes nothing.
    if (arriving && own?.out && invite) rejoin().catch(showError);
    wasSeated = Boolean(own);
    arriving = false;
  };
}
