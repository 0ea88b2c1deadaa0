/**
 * The connection to a Throwdown server. It keeps views current, notices a dead link, reconnects
 * and watches its topics again, and keeps the player present in their matches. It knows no game.
 *
 *     import { connect } from "./static/throwdown.js";
 *     const server = connect({ onStatus: console.log });
 *     const room = server.open("tetris", (view) => draw(view));
 *     button.onclick = () => room.request("start");
 *
 * throwdown.d.ts describes what it exports.
 *
 * @module
 */

/** @import * as Declared from "./throwdown.js" */
/** @import { Connection, Fields, OnError, OnView, Subscription } from "./throwdown.js" */
import { serverAt } from "./connection/address.js";
import { Credentials } from "./connection/credentials.js";
import { offline, RequestError } from "./connection/error.js";
import { answerFrame, framerToken } from "./connection/frame.js";
import { Link } from "./connection/link.js";
import { attend, watchNews } from "./connection/news.js";
import { merge } from "./connection/patch.js";

export { RequestError };

/** @typedef {{topic: string, game?: string, onView: OnView<any, any>, onError?: OnError, retry?: number}} Watcher */

const RETRY_MS = 2000;

/** @type {typeof Declared.connect} */
export function connect({ url, token, storage, WebSocket = globalThis.WebSocket, plainJSON, onStatus } = {}) {
  if (!WebSocket) throw new TypeError("There is no global WebSocket. Use Node 22, or pass one to connect.");
  if (url === undefined && !globalThis.location)
    throw new TypeError("Outside a browser, connect needs a url.");
  const source = import.meta.url; // written in place, it would make webpack look for a file named ".."
  const server = serverAt(url ?? new URL("..", source));
  const topics = new Topics(
    (op, fields) => link.request(op, fields),
    (message) => link.send(message),
  );
  const dialects = plainJSON ? ["throwdown.v1"] : ["throwdown.v1.cbor", "throwdown.v1"];
  const link = new Link(
    (who) => /** @type {WebSocket} */ (new WebSocket(server.socketURL, [...dialects, ...who])),
    new Credentials(server.keyName, storage, token ?? framerToken()),
    (message) => topics.receive(message),
    (status, reason, cause) => {
      topics.reset(status === "online");
      onStatus?.(status, reason, cause);
    },
  );
  /** @type {(topic: string, onView: Watcher["onView"], onError?: OnError) => Subscription} */
  const watch = (topic, onView, onError) => topics.add({ topic, onView, onError });
  attend(watch);
  return {
    watch,
    open: (game, onView, onError) => topics.add({ topic: "", game, onView, onError }),
    request: (op, fields) => link.request(op, fields),
    news: (onNews) => watchNews(watch, server.pageURL, onNews),
    ready: () => link.ready(),
    close: () => link.close(""),
  };
}

/** @type {typeof Declared.embed} */
export function embed(frame, { url, token, links }) {
  const page = new URL(url, location.href);
  if (token) page.searchParams.set("login", "parent");
  if (links) page.searchParams.set("links", new URL(links, location.href).href);
  frame.src = page.href;
  return answerFrame(frame, page.origin, token);
}

/** The views of the watched topics, and who wants them. */
class Topics {
  /** @type {Set<Watcher>} */
  #watchers = new Set();
  /** @type {Map<string, {seq: number, view: any}>} */
  #latest = new Map();
  #request;
  #send;

  /** @param {Connection["request"]} request @param {(message: Fields) => boolean} send */
  constructor(request, send) {
    this.#request = request;
    this.#send = send;
  }

  /** @param {Watcher} watcher @returns {Subscription} */
  add(watcher) {
    this.#watchers.add(watcher);
    if (watcher.topic === "me") queueMicrotask(() => this.#catchUp(watcher));
    else this.#attach(watcher);
    let seq = 0;
    return {
      send: (move, args) => {
        const { topic } = watcher;
        const latest = this.#latest.get(topic);
        if (!latest) return 0;
        seq = Math.max(seq, latest.view.ack ?? 0) + 1; // the seat's ack outlasts a reload
        return this.#send({ op: "act", topic, move, args, seq }) ? seq : 0;
      },
      request: (op, fields) =>
        watcher.topic ? this.#request(op, { ...fields, topic: watcher.topic }) : Promise.reject(offline()),
      stop: () => {
        if (!this.#watchers.has(watcher)) return;
        this.#watchers.delete(watcher);
        this.#release(watcher.topic);
      },
    };
  }

  /** A new socket is subscribed to "me" and to nothing else. @param {boolean} online */
  reset(online) {
    this.#latest.clear();
    for (const watcher of this.#watchers) if (online && watcher.topic !== "me") this.#attach(watcher);
  }

  /** @param {Fields} message */
  receive({ type, topic, seq, data, events }) {
    const latest = this.#latest.get(topic);
    if (type === "state") this.#publish(topic, seq, data);
    else if (type === "gone") this.#forget(topic);
    else if (type !== "patch" || !latest) return;
    else if (seq === latest.seq + 1) this.#publish(topic, seq, merge(latest.view, data ?? {}), events);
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

  /** @param {Watcher} watcher @param {unknown[]} [events] */
  #catchUp(watcher, events = []) {
    const latest = this.#latest.get(watcher.topic);
    if (latest && this.#watchers.has(watcher)) watcher.onView(latest.view, events);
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

  /** @param {string} topic @param {number} seq @param {unknown} view @param {unknown[]} [events] */
  #publish(topic, seq, view, events) {
    this.#latest.set(topic, { seq, view });
    for (const watcher of this.#watching(topic)) this.#catchUp(watcher, events);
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
