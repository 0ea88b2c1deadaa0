/**
 * The connection to a Throwdown server. It keeps views current, notices a dead link, reconnects
 * and watches its topics again. It knows no game and no page.
 *
 *     import { connect } from "./static/throwdown.js";
 *     const server = connect({ onStatus: console.log });
 *     const room = server.open("tetris", (view) => draw(view));
 *     button.onclick = () => room.request("start");
 *
 * @module
 */

/** @typedef {"online" | "reconnecting" | "closed"} Status Only "closed" is final. */
/** @typedef {Record<string, any>} Fields */
/** @typedef {(view: any) => void} OnView Gets each whole view. Views are shared: do not change them. */
/** @typedef {(error: RequestError) => void} OnError Told why there is no view. One may still follow. */

/**
 * @typedef {object} Subscription
 * @property {(op: string, fields?: Fields) => Promise<Fields>} request Sends a request on this topic.
 * @property {() => void} stop Ends the calls, and unwatches the topic if nothing else here watches it.
 */

/**
 * @typedef {object} Connection
 * @property {(topic: string, onView: OnView, onError?: OnError) => Subscription} watch
 *   Follows "me", "lobby" or a room, across reconnects. The first view comes after watch has returned.
 * @property {(game: string, onView: OnView, onError?: OnError) => Subscription} open
 *   Follows the player's solo room of a game, like watch.
 * @property {(op: string, fields?: Fields) => Promise<Fields>} request
 *   Resolves with the server's answer, once the views show its effect, or rejects with a RequestError.
 *   Nothing is queued or sent twice: while the link is down, a request fails at once.
 * @property {() => void} close Disconnects for good.
 */

/** @typedef {{topic: string, game?: string, onView: OnView, onError?: OnError, retry?: number}} Watcher */

const MAX_MESSAGE_BYTES = 4096;
const QUIET_MS = 3000;
const ANSWER_MS = 5000;
const WAKE_ANSWER_MS = 2000;
const DIAL_MS = 10000;
const RETRY_MS = 2000;
const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 5000;
const FINAL_CLOSE_CODES = [1008, 1009];

/** A failure. Its code is one of the protocol's, or "offline", "too_large" or "gone". */
export class RequestError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * Connects to the server that served this module, as the player of the page's `?profile=`.
 * @param {{onStatus?: (status: Status, reason: string) => void}} [options]
 *   The reason is the server's, for people, and often empty.
 * @returns {Connection}
 */
export function connect({ onStatus } = {}) {
  const topics = new Topics((op, fields) => link.request(op, fields));
  const link = new Link(
    (message) => topics.receive(message),
    (status, reason) => {
      topics.reset(status === "online");
      onStatus?.(status, reason);
    },
  );
  return {
    watch: (topic, onView, onError) => topics.add({ topic, onView, onError }),
    open: (game, onView, onError) => topics.add({ topic: "", game, onView, onError }),
    request: (op, fields) => link.request(op, fields),
    close: () => link.close(""),
  };
}

const offline = () => new RequestError("offline", "There is no connection to the server just now.");

function socketURL() {
  const url = new URL("../ws", import.meta.url);
  url.protocol = url.protocol.replace("http", "ws");
  const profile = new URLSearchParams(location.search).get("profile");
  if (profile) url.searchParams.set("profile", profile);
  return url;
}

/** One socket after another, and the requests in flight on the current one. */
class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, {resolve: (answer: Fields) => void, reject: OnError}>} */
  #pending = new Map();
  #lifetime = new AbortController();
  #online = false;
  #lastID = 0;
  #failures = 0;
  #timer = 0;
  #answerBy = Infinity;
  #onMessage;
  #onStatus;

  /** @param {(message: Fields) => void} onMessage @param {(status: Status, reason: string) => void} onStatus */
  constructor(onMessage, onStatus) {
    this.#onMessage = onMessage;
    this.#onStatus = onStatus;
    const { signal } = this.#lifetime;
    addEventListener("online", () => this.#wake(), { signal });
    addEventListener("visibilitychange", () => document.hidden || this.#wake(), { signal });
    this.#dial();
  }

  /** @param {string} op @param {Fields} [fields] @returns {Promise<Fields>} */
  request(op, fields) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastID;
      const text = JSON.stringify({ ...fields, id, op });
      if (new TextEncoder().encode(text).length > MAX_MESSAGE_BYTES) {
        throw new RequestError("too_large", "That is too long to send.");
      }
      if (!this.#online || this.#socket?.readyState !== WebSocket.OPEN) throw offline();
      this.#pending.set(id, { resolve, reject });
      this.#socket.send(text);
    });
  }

  /** @param {string} reason */
  close(reason) {
    this.#lifetime.abort();
    this.#hangUp();
    this.#onStatus("closed", reason);
  }

  /** The link has one timer, so each state's deadline replaces the last. @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #dial() {
    this.#socket = new WebSocket(socketURL(), "throwdown.v1");
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code, reason }) =>
      FINAL_CLOSE_CODES.includes(code) ? this.close(reason) : this.#redial(reason);
    this.#after(DIAL_MS, () => this.#redial(""));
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
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = undefined;
    this.#online = false;
    for (const { reject } of this.#pending.values()) reject(offline());
    this.#pending.clear();
  }

  /** The network or the tab is back, so neither an open socket nor a dial from before can be trusted. */
  #wake() {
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
    this.#answerBy = Infinity;
    this.#after(QUIET_MS, () => this.#ping(ANSWER_MS));
    // A full server accepts and then closes, so only a message proves that we are in.
    if (!this.#online) {
      this.#online = true;
      this.#failures = 0;
      this.#onStatus("online", "");
    }
    const asker = this.#pending.get(message.re);
    this.#pending.delete(message.re);
    if (message.type === "error") asker?.reject(new RequestError(message.code, message.message));
    else asker?.resolve(message);
    this.#onMessage(message);
  }
}

/** The views of the watched topics, and who wants them. */
class Topics {
  /** @type {Set<Watcher>} */
  #watchers = new Set();
  /** @type {Map<string, {seq: number, view: unknown}>} */
  #latest = new Map();
  #request;

  /** @param {Connection["request"]} request */
  constructor(request) {
    this.#request = request;
  }

  /** @param {Watcher} watcher @returns {Subscription} */
  add(watcher) {
    this.#watchers.add(watcher);
    if (watcher.topic === "me") queueMicrotask(() => this.#catchUp(watcher));
    else this.#attach(watcher);
    return {
      request: (op, fields) =>
        watcher.topic ? this.#request(op, { ...fields, topic: watcher.topic }) : Promise.reject(offline()),
      stop: () => {
        if (this.#watchers.delete(watcher)) this.#release(watcher.topic);
      },
    };
  }

  /** A new socket is subscribed to "me" and to nothing else. @param {boolean} online */
  reset(online) {
    this.#latest.clear();
    for (const watcher of this.#watchers) if (online && watcher.topic !== "me") this.#attach(watcher);
  }

  /** @param {Fields} message */
  receive({ type, topic, seq, data }) {
    const latest = this.#latest.get(topic);
    if (type === "state") this.#publish(topic, seq, data);
    else if (type === "gone") this.#forget(topic);
    else if (type !== "patch" || !latest) return;
    else if (seq === latest.seq + 1) this.#publish(topic, seq, merge(latest.view, data));
    else this.#resync(topic);
  }

  /** @param {string} topic */
  #watching(topic) {
    return [...this.#watchers].filter((watcher) => watcher.topic === topic);
  }

  /** @param {Watcher} watcher */
  async #attach(watcher) {
    clearTimeout(watcher.retry);
    if (!this.#watchers.has(watcher)) return;
    try {
      if (watcher.game) {
        watcher.topic = (await this.#request("open", { game: watcher.game })).topic;
        if (!this.#watchers.has(watcher)) return this.#release(watcher.topic);
        this.#catchUp(watcher);
      }
      // Also after open, which an earlier watcher's unwatch may have crossed.
      await this.#request("watch", { topic: watcher.topic });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.code === "offline" || !this.#watchers.has(watcher)) return;
      if (["unavailable", "rate_limited"].includes(error.code)) this.#retry(watcher);
      watcher.onError?.(error);
    }
  }

  /** @param {Watcher} watcher */
  #catchUp(watcher) {
    const latest = this.#latest.get(watcher.topic);
    if (latest && this.#watchers.has(watcher)) watcher.onView(latest.view);
  }

  /** @param {Watcher} watcher */
  #retry(watcher) {
    clearTimeout(watcher.retry);
    watcher.retry = setTimeout(() => this.#attach(watcher), RETRY_MS);
  }

  /** @param {string} topic */
  #release(topic) {
    if (!topic || topic === "me" || this.#watching(topic).length > 0) return;
    this.#latest.delete(topic);
    // If this fails, the link or the topic is gone, and the subscription with it.
    this.#request("unwatch", { topic }).catch(() => {});
  }

  /** @param {string} topic @param {number} seq @param {unknown} view */
  #publish(topic, seq, view) {
    this.#latest.set(topic, { seq, view });
    for (const watcher of this.#watching(topic)) this.#catchUp(watcher);
  }

  /** @param {string} topic */
  #resync(topic) {
    this.#latest.delete(topic);
    for (const watcher of this.#watching(topic)) this.#attach(watcher);
  }

  /** @param {string} topic */
  #forget(topic) {
    this.#latest.delete(topic);
    for (const watcher of this.#watching(topic)) {
      if (watcher.game) this.#retry(watcher);
      watcher.onError?.(new RequestError("gone", "This game no longer exists."));
    }
  }
}

/**
 * Applies a JSON Merge Patch (RFC 7386) to a copy. Untouched parts keep their identity.
 * @param {any} target @param {any} patch @returns {any}
 */
function merge(target, patch) {
  if (!isObject(patch)) return patch;
  const merged = new Map(isObject(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, merge(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
