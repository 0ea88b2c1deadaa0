/** @import { Cause, Fields, OnError, OnStatus } from "../throwdown.js" */
/** @import { Credentials } from "./credentials.js" */
import { Decoder } from "./decoder.js";
import { offline, RequestError } from "./error.js";

const MAX_MESSAGE_BYTES = 4096;
const QUIET_MS = 3000;
const ANSWER_MS = 5000;
const WAKE_ANSWER_MS = 2000;
const DIAL_MS = 10000;
const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 5000;
const OPEN = 1;
const DENIED = 4001;
const BARRED = 4003;
const FORBIDDEN = 1008;
const FINAL_CLOSE_CODES = [FORBIDDEN, 1009];

/** One socket after another, and the requests in flight on the current one. */
export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, {resolve: (answer: Fields) => void, reject: OnError}>} */
  #pending = new Map();
  #lifetime = new AbortController();
  #online = false;
  #suspended = false;
  #lastID = 0;
  #failures = 0;
  #timer = 0;
  #answerBy = Infinity;
  /** Counts hang-ups, so that a token which comes after one opens no socket. */
  #attempt = 0;
  /** @type {RequestError | undefined} */
  #ended;
  /** @type {{resolve: () => void, reject: OnError}[]} */
  #awaitingLink = [];
  #openSocket;
  #credentials;
  #onMessage;
  #onStatus;

  /**
   * @param {(protocols: string[]) => WebSocket} openSocket @param {Credentials} credentials
   * @param {(message: Fields) => void} onMessage @param {OnStatus} onStatus
   */
  constructor(openSocket, credentials, onMessage, onStatus) {
    this.#openSocket = openSocket;
    this.#credentials = credentials;
    this.#onMessage = onMessage;
    this.#onStatus = onStatus;
    this.#dial();
    if (globalThis.document) this.#followPage();
  }

  #followPage() {
    const { signal } = this.#lifetime;
    addEventListener("online", () => this.#wake(), { signal });
    addEventListener("visibilitychange", () => document.hidden || this.#wake(), { signal });
    // "freeze" and "resume" go to the document, and do not bubble.
    const capturing = { signal, capture: true };
    for (const type of ["pagehide", "freeze"]) addEventListener(type, () => this.#suspend(), capturing);
    for (const type of ["pageshow", "resume"]) addEventListener(type, () => this.#resume(), capturing);
  }

  /** @returns {Promise<void>} */
  ready() {
    if (this.#ended) return Promise.reject(this.#ended);
    if (this.#online) return Promise.resolve();
    return new Promise((resolve, reject) => this.#awaitingLink.push({ resolve, reject }));
  }

  /** @param {string} op @param {Fields} [fields] @returns {Promise<Fields>} */
  request(op, fields) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastID;
      const sent = this.send({ ...fields, id, op });
      if (!sent) throw this.#ended ?? offline();
      this.#pending.set(id, { resolve, reject });
    });
  }

  /** Reports whether the link was up. @param {Fields} message */
  send(message) {
    const text = JSON.stringify(message);
    if (new TextEncoder().encode(text).length > MAX_MESSAGE_BYTES) {
      throw new RequestError("too_large", "That is too long to send.");
    }
    if (!this.#online || this.#socket?.readyState !== OPEN) return false;
    this.#socket.send(text);
    return true;
  }

  /** @param {string} reason @param {Cause} [cause] */
  close(reason, cause) {
    this.#lifetime.abort();
    this.#hangUp();
    this.#ended ??= cause ? new RequestError(cause, reason) : offline();
    for (const { reject } of this.#awaitingLink.splice(0)) reject(this.#ended);
    this.#onStatus("closed", reason, cause);
  }

  /** The link has one timer, so each state's deadline replaces the last. @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #dial() {
    const [attempt, token] = [this.#attempt, this.#credentials.token()];
    if (typeof token === "string") return this.#shakeHands(token);
    this.#after(DIAL_MS, () => this.#redial(""));
    token.then(
      (token) => attempt === this.#attempt && this.#shakeHands(token),
      (error) => attempt === this.#attempt && this.#redial(error?.message ?? ""),
    );
  }

  /** @param {string} token */
  #shakeHands(token) {
    const protocols = this.#credentials.protocols(token);
    if (!protocols) return this.#after(0, () => this.close("The login's token is over 4 KiB.", "denied"));
    this.#socket = this.#openSocket(protocols);
    this.#socket.binaryType = "arraybuffer";
    const decoder = new Decoder();
    this.#socket.onmessage = ({ data }) => this.#receive(decoder.decode(data));
    this.#socket.onclose = ({ code, reason }) => this.#closed(code, reason);
    // Node 22 follows a failed handshake's error with no close.
    this.#socket.onerror = () => this.#after(0, () => this.#redial(""));
    this.#after(DIAL_MS, () => this.#redial(""));
  }

  /** @param {number} code @param {string} reason */
  #closed(code, reason) {
    if (code === DENIED) return this.close(reason, "denied");
    if (code === FORBIDDEN && reason.includes("origin")) return this.close(reason, "origin");
    if (FINAL_CLOSE_CODES.includes(code)) return this.close(reason);
    if (code !== BARRED) return this.#redial(reason);
    if (!reason.includes("deleted")) return this.close(reason, "banned");
    this.#credentials.replaceKey(""); // so that the next connection is a new player
    this.close(reason, "deleted");
  }

  /** @param {string} reason */
  #redial(reason) {
    this.#hangUp();
    const longest = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** this.#failures++);
    this.#after((longest * (1 + Math.random())) / 2, () => this.#dial());
    this.#onStatus("reconnecting", reason);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#attempt++;
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.onerror = () => {}; // package ws throws an error that nobody listens for
      this.#socket.close();
    }
    this.#socket = undefined;
    this.#online = false;
    for (const { reject } of this.#pending.values()) reject(offline());
    this.#pending.clear();
  }

  /** A browser keeps a stopped page's socket open and answers pings on it, so the player would look present. */
  #suspend() {
    if (this.#suspended) return;
    this.#suspended = true;
    this.#hangUp();
    this.#onStatus("reconnecting", "");
  }

  #resume() {
    if (!this.#suspended) return;
    this.#suspended = false;
    this.#after(0, () => this.#wake()); // gives way to a "visibilitychange" that follows
  }

  /** The network or the tab is back, so neither an open socket nor a dial from before can be trusted. */
  #wake() {
    if (this.#suspended) return;
    if (this.#online) return this.#ping(WAKE_ANSWER_MS);
    this.#hangUp();
    this.#failures = 0;
    this.#dial();
  }

  /**
   * The deadline runs from the ping, so a hidden tab's late timers cannot fake a dead link.
   * A second ping never puts it off. @param {number} ms
   */
  #ping(ms) {
    if (performance.now() + ms >= this.#answerBy) return;
    this.#answerBy = performance.now() + ms;
    this.request("ping").catch(() => {});
    this.#after(ms, () => this.#redial(""));
  }

  /** @param {Fields} message */
  #receive(message) {
    if (message.type === "key") {
      if (!this.#credentials.replaceKey(message.key)) this.#redial("");
      return;
    }
    this.#answerBy = Infinity;
    this.#after(QUIET_MS, () => this.#ping(ANSWER_MS));
    // A full server accepts and then closes, so only a message proves that we are in.
    if (!this.#online) {
      this.#online = true;
      this.#failures = 0;
      for (const { resolve } of this.#awaitingLink.splice(0)) resolve();
      this.#onStatus("online", "");
    }
    const asker = this.#pending.get(message.re);
    this.#pending.delete(message.re);
    if (message.type === "error") asker?.reject(new RequestError(message.code, message.message));
    else asker?.resolve(message);
    this.#onMessage(message);
  }
}
