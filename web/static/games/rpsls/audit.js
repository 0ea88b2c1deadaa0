// Checks that the computer's revealed pick is the one that it committed to before the player picked.

import { announce } from "../../shell/notices.js";
/** @import { Duel, Round } from "./types.js" */
import { find, setShown, setText } from "../../ui/dom.js";

/** @typedef {{round: number, commit?: string}} Seal */
/** @typedef {keyof typeof FINDINGS} Finding */

const FINDINGS = {
  sealed: ["Sealed.", "The computer has already picked, and published a hash of its pick."],
  verified: ["✓ Verified.", "The computer’s pick matches the hash that it published before yours."],
  forged: ["✗ Forged!", "The computer’s pick does not match the hash that it published before yours."],
  unseen: ["Not checked.", "This page did not see the computer’s hash before that round."],
  manual: [
    "Check it yourself.",
    "Browsers compute hashes only on HTTPS or localhost: open this for the values.",
  ],
};

/** @param {HTMLElement} panel */
export function startAudit(panel) {
  /** @type {Duel | undefined} */
  let state;
  /** The seal as it stood when this page picked, whatever the server has said since. @type {Seal | undefined} */
  let held;
  let turn = 0;

  /** @param {Duel} next */
  async function show(next) {
    const previous = state;
    const { last, commit } = next;
    state = next;
    panel.hidden = !commit;
    if (!commit) return;
    renderSeal(panel, next.round, commit);
    if (last && JSON.stringify(last) === JSON.stringify(previous?.last)) return;
    const mine = ++turn;
    if (!last) return render(panel, "sealed");
    const pickedHere = held?.round === last.round;
    const seen = pickedHere ? held?.commit : previous?.round === last.round ? previous.commit : undefined;
    held = undefined;
    const finding = await judge(last, seen, pickedHere);
    if (finding === "forged") announce(`Round ${last.round}: ${FINDINGS.forged.join(" ")}`);
    if (mine === turn) render(panel, finding, finding === "unseen" ? undefined : seen, last);
  }

  /** Holds the server to the current commit, unless it refuses the pick. @param {Promise<unknown>} pick */
  function hold(pick) {
    if (held) return;
    held = state;
    const release = () => {
      held = undefined;
    };
    pick.then(release, release);
  }

  return { show, hold };
}

/**
 * Where another tab picked, a mismatch proves nothing: that tab may have restarted while this one was offline.
 * @param {Round} round @param {string | undefined} commit @param {boolean} pickedHere @returns {Promise<Finding>}
 */
async function judge({ b, nonce }, commit, pickedHere) {
  if (!commit) return "unseen";
  if (!crypto.subtle) return "manual";
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`${b}:${nonce}`));
  const hex = Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (hex === commit) return "verified";
  return pickedHere ? "forged" : "unseen";
}

/** Shows the hash of the round to come. @param {HTMLElement} panel @param {number} round @param {string} commit */
function renderSeal(panel, round, commit) {
  setText(panel, ".seal", `Round ${round}’s hash: ${commit.slice(0, 12)}…`);
  setText(panel, ".coming span", round);
  setText(panel, ".coming code", commit);
}

/** @param {HTMLElement} panel @param {Finding} finding @param {string} [commit] @param {Round} [round] */
function render(panel, finding, commit, round) {
  const [headline, explanation] = FINDINGS[finding];
  panel.dataset.finding = finding;
  setText(panel, "summary b", headline);
  setText(panel, ".why", explanation);
  setText(panel, ".commit", commit ?? "not seen");
  setShown(panel, ".opened", round);
  setText(panel, ".opened span", round?.round ?? "");
  // The command is meant for a shell, so it carries nothing from the server but letters and digits.
  const revealed = [round?.b, round?.nonce].map((part) => `${part}`.replace(/[^a-z\d]/gi, "")).join(":");
  setText(panel, ".revealed", revealed);
  find(panel, ".command").textContent = `printf %s ${revealed} | shasum -a 256`;
}
