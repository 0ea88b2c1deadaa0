/** @import { Ask, Standing, Tournament } from "./types.js" */
import { announce } from "../shell/notices.js";
import { setLink } from "../shell/router.js";
import { find, offerFocus, setShown, setText } from "../ui/dom.js";
import { isolate, ordinal } from "../ui/names.js";
import { setSentence, spoken } from "../ui/sentence.js";
import { counted, ranked } from "./format.js";
import { describeScoring, describeTerms } from "./terms.js";

/** @typedef {{scene: string, heading: string, advice: string, note?: string}} Words The scene chooses the colour, the picture and the button. */

const PRAISE = ["You are the champion!", "You are the runner-up!", "You are on the podium!"];

/**
 * Tells the viewer where they stand between matches, and offers the one thing that they can do.
 * @param {HTMLElement} card @param {Ask} ask
 * @returns {(view: Tournament, player: string, idle: boolean) => void} An idle player was put on their break.
 */
export function startSpotlight(card, ask) {
  find(card, ".take-break").onclick = () => ask("leave");
  find(card, ".come-back").onclick = () => ask("enter");
  return (view, player, idle) => {
    const own = view.standings[player];
    const {
      scene,
      heading,
      advice,
      note = "",
    } = own ? wordsForPlayer(view, own, idle) : wordsForOthers(view);
    // Until a host has matches or a result to hear of, their controls come first.
    card.hidden = view.host === player && (view.status === "ready" || (!own && view.status === "playing"));
    setSentence(find(card, "h1"), heading);
    setSentence(find(card, ".next-step"), advice);
    setText(card, ".footnote", note);
    setText(card, ".medal", scene === "placed" ? ordinal(own.place) : "");
    setLink(find(card, ".to-entry", HTMLAnchorElement), `t/${view.code}`);
    card.dataset.place = scene === "placed" && own.points > 0 ? `${own.place}` : "";
    if (card.dataset.scene === scene) return;
    if (card.dataset.scene && !card.hidden) announce(spoken(`${heading} ${advice}`));
    card.dataset.scene = scene;
    setShown(card, ".take-break", scene === "waiting");
    setShown(card, ".come-back", scene === "break");
    setShown(card, ".to-entry", scene === "open");
    setShown(card, ".to-lobby", ["placed", "over", "removed"].includes(scene));
    offerFocus(find(card, "h1"));
  };
}

/** @param {Tournament} view @param {Standing} own @param {boolean} idle @returns {Words} */
function wordsForPlayer(view, own, idle) {
  const { status, closes_in, matches, last } = view;
  const note = last ? `Your last match gave you ${counted(last.points, "point")}.` : describeScoring(view);
  if (status === "over" && ranked(view)[0][1].points === 0) return wordsForOthers(view);
  if (status === "over") {
    return {
      scene: "placed",
      heading:
        (own.points > 0 && PRAISE[own.place - 1]) || `You came ${ordinal(own.place)} of ${view.players}`,
      advice: `${counted(own.points, "point")} and ${counted(own.wins, "win")} from ${counted(own.played, "match", "matches")}.`,
      note: "Thank you for playing!",
    };
  }
  if (closes_in) return { ...overtime(view), note };
  if (own.state === "break") {
    return {
      scene: "break",
      heading: idle ? "Are you still there?" : "You are on a break",
      advice: idle
        ? "You made no move in your last match, so you are on a break. You keep your points."
        : "You keep your points, and nobody waits for you.",
    };
  }
  if (status === "ready") {
    return {
      scene: "ready",
      heading: `You’re in, ${isolate(own.name)}!`,
      advice: "Stay on this page. Your first match opens when the host starts.",
      note,
    };
  }
  if (own.state === "playing") {
    return {
      scene: "waiting",
      heading: "Your match is yet to be counted",
      advice: "You play again once it is over.",
    };
  }
  if (matches === 0) {
    return {
      scene: "waiting",
      heading: "Finding you a match",
      advice: "It opens here as soon as somebody is free.",
      note,
    };
  }
  return {
    scene: "waiting",
    heading: "You are next!",
    advice: "Your match opens here as soon as somebody is free.",
    note,
  };
}

/** @param {Tournament} view @returns {Words} */
function wordsForOthers(view) {
  const [[, leader] = []] = ranked(view);
  if (view.removed) {
    return {
      scene: "removed",
      heading: "The host has removed you",
      advice: "You cannot join this tournament again, but you can watch.",
    };
  }
  if (view.status === "over") {
    return leader?.points
      ? {
          scene: "over",
          heading: `${isolate(leader.name)} wins!`,
          advice: `${counted(leader.points, "point")}, in a field of ${view.players}.`,
        }
      : { scene: "over", heading: "This tournament is over", advice: "Nobody scored a point." };
  }
  if (view.closes_in) return overtime(view);
  return {
    scene: "open",
    heading: "There is still time to join",
    advice: describeTerms(view),
    note: describeScoring(view),
  };
}

/** @param {Tournament} view @returns {Words} */
function overtime({ matches }) {
  const last = matches > 1 ? `${matches} matches are` : "match is";
  return {
    scene: "overtime",
    heading: "Time is up!",
    advice: `The final standings come once the last ${last} over.`,
  };
}
