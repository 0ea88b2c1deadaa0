// A site's cookie does not reach a frame of another site, so the frame asks the page around it for a token.

/** @import { Token } from "../throwdown.js" */
import { askFor } from "./credentials.js";

const QUESTION = "throwdown.v1.token";

/** What stops each frame's answers. @type {WeakMap<HTMLIFrameElement, () => void>} */
const lenders = new WeakMap();

/** Returns the parameters that `embed` gave this page, which count only in a frame. @returns {{login?: string, links?: string}} */
export function framerSettings() {
  const query = new URLSearchParams(globalThis.top === globalThis.self ? "" : globalThis.location?.search);
  const links = query.get("links") ?? "";
  return {
    ...(query.get("login") === "parent" && { login: "parent" }),
    ...(/^https?:/.test(links) && URL.canParse(links) && { links }),
  };
}

/** Returns the token of the site that shows this page, if it has one to lend. @returns {Token | undefined} */
export function framerToken() {
  if (!framerSettings().login) return;
  // A tournament's page frames a game's own page in turn.
  let ours = /** @type {Window} */ (window);
  while (ours.frameElement && ours.parent !== top) ours = ours.parent;
  return () =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        port1.close();
        if (typeof data?.token === "string") resolve(data.token);
        else reject(new Error("The site cannot log you in just now."));
      };
      ours.parent.postMessage(QUESTION, "*", [port2]);
    });
}

/**
 * Gives tokens to the pages of one origin in a frame, in place of any earlier call's, and returns what stops that.
 * @param {HTMLIFrameElement} frame @param {string} origin @param {Token | undefined} token
 */
export function answerFrame(frame, origin, token) {
  /** @param {MessageEvent} event */
  function answer({ data, source, origin: asker, ports: [port] }) {
    if (data !== QUESTION || asker !== origin || !port) return;
    const inside = frame.contentWindow;
    if (!inside || (source !== inside && /** @type {Window | null} */ (source)?.parent !== inside)) return;
    askFor(token).then(
      (token) => port.postMessage({ token }),
      () => port.postMessage({}),
    );
  }
  const stop = () => removeEventListener("message", answer);
  lenders.get(frame)?.();
  lenders.set(frame, stop);
  addEventListener("message", answer);
  return stop;
}
