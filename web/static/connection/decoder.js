/** @import { Fields } from "../throwdown.js" */
import { readItems } from "./cbor.js";

/** Turns one socket's frames into messages, in either subprotocol. It must be given all of them, in order. */
export class Decoder {
  /** @type {Map<number, {topic: string, seq: number, paths: string[][]}>} */
  #channels = new Map();

  /** @param {string | ArrayBuffer} frame @returns {Fields} */
  decode(frame) {
    return typeof frame === "string" ? this.#note(JSON.parse(frame)) : this.#rebuild(readItems(frame));
  }

  /** @param {Fields} message */
  #note(message) {
    const { channel, topic, seq } = message;
    if (channel) this.#channels.set(channel, { topic, seq, paths: [["data"], ["events"]] });
    for (const known of this.#channels.values()) if (seq && known.topic === topic) known.seq = seq;
    return message;
  }

  /** Follows "Compact patches" in docs/protocol.md. @param {any[]} items */
  #rebuild(items) {
    let at = 0;
    const number = items[at++];
    const channel = this.#channels.get(Math.abs(number));
    if (!channel) throw new RangeError(`No state has had channel ${number}.`);
    const { topic, paths } = channel;
    const message = { type: "patch", topic, seq: ++channel.seq, data: {} };
    if (number < 0) Object.assign(message, { re: items[at++] });
    const pathAt = (/** @type {number} */ n) => paths[n < 0 ? 23 - n : n];
    while (at < items.length) {
      const item = items[at++];
      if (typeof item === "number") put(message, pathAt(item), items[at++]);
      else if (typeof item === "string") put(message, [...pathAt(items[at++]), item], items[at++]);
      else for (let i = 0; i < item.length; i += 2) paths.push([...pathAt(item[i]), item[i + 1]]);
    }
    return message;
  }
}

/** It defines what it could assign, so that "__proto__" is a key like any other. @param {Fields} object @param {string[]} path @param {unknown} value */
function put(object, [key, ...below], value) {
  if (!Object.hasOwn(object, key)) {
    Object.defineProperty(object, key, { value: {}, enumerable: true, writable: true, configurable: true });
  }
  if (below.length > 0) put(object[key], below, value);
  else object[key] = value;
}
