/** @import { Duties } from "../games/types.js" */
import { currentPath, setLink } from "../shell/router.js";
import { copyOf, find, setShown } from "../ui/dom.js";
import { watchAbsence } from "./absence.js";
import { offerLeave } from "./leave.js";
import { describeOffers, offerRematch } from "./rematch.js";

/** @type {Duties} */
export function startDuties(page, room, signal, first) {
  const parts = copyOf("duties");
  for (const slot of page.querySelectorAll("slot")) {
    slot.replaceWith(...parts.querySelectorAll(`[slot="${slot.name}"]`));
  }
  page.append(find(parts, "dialog"));
  const showLeave = offerLeave(page, room);
  const showRematch = offerRematch(page, room, first);
  const showAbsence = watchAbsence(find(page, ".absence"), signal, first);
  const venue = first.tournament && `tournament/${first.tournament}`;
  const movesOn = venue === currentPath();
  if (venue) setLink(find(page, ".to-tournament", HTMLAnchorElement), venue);
  return {
    describeOffers,
    show(view) {
      showAbsence(view);
      setShown(page, ".to-replay", view.record && !movesOn);
      setShown(page, ".to-tournament", venue && view.status === "over" && !movesOn);
      if (view.record) setLink(find(page, ".to-replay", HTMLAnchorElement), `replay/${view.record}`);
      showLeave(view);
      showRematch(view);
    },
  };
}
