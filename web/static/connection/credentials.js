/** @import { KeyStorage, Token } from "../throwdown.js" */
import { keyStorage } from "./storage.js";

/** Proxies refuse a header of 8 KiB, and a browser cannot tell that from being offline. */
const MAX_TOKEN_BYTES = 4096;

/** Says who the player is in a handshake's subprotocols, the one header that a page can set. */
export class Credentials {
  #name;
  #storage;
  #token;
  #offered = "";

  /** @param {string} name The key's, in the storage. @param {KeyStorage} [storage] @param {Token} [token] */
  constructor(name, storage, token) {
    if (token && typeof token !== "string" && typeof token !== "function") {
      throw new TypeError("The token must be a string, or a function that returns one.");
    }
    this.#name = name;
    this.#storage = storage ?? keyStorage();
    this.#token = token;
  }

  /** Returns the token for the next handshake, or a promise of it. */
  token() {
    return typeof this.#token === "function" ? askFor(this.#token) : (this.#token ?? "");
  }

  /** Returns the subprotocols that name the player, or nothing if the token is too long. @param {string} token */
  protocols(token) {
    const bytes = new TextEncoder().encode(token.trim());
    if (bytes.length > MAX_TOKEN_BYTES) return;
    this.#offered = this.#stored();
    const protocols = [`throwdown.key.${this.#offered}`];
    return bytes.length > 0 ? [...protocols, `throwdown.bearer.${base64url(bytes)}`] : protocols;
  }

  /** Stores a key in place of the one last offered. It reports false if another tab has done so first. @param {string} key */
  replaceKey(key) {
    if (this.#stored() !== this.#offered) return false;
    this.#storage.setItem(this.#name, key);
    this.#offered = key;
    return true;
  }

  /** What is damaged counts as no key, since a WebSocket would throw on it. */
  #stored() {
    return `${this.#storage.getItem(this.#name) ?? ""}`.trim().match(/^[\w.-]{1,200}$/)?.[0] ?? "";
  }
}

/** Returns a token's text, which is empty for a guest. @param {Token | undefined} token */
export async function askFor(token) {
  const text = (typeof token === "function" ? await token() : token) ?? "";
  if (typeof text !== "string") throw new TypeError("The token is not a string.");
  return text;
}

/** @param {Uint8Array} bytes */
function base64url(bytes) {
  return btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}
