/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem">} Store */

const PARTITIONED = "SameSite=None; Secure; Partitioned";
const KEY_SECONDS = 400 * 24 * 60 * 60;

/**
 * Returns the browser's storage or, where that is missing, blocked or full, a stand-in that lasts as long as the page.
 * @param {"localStorage" | "sessionStorage"} name @returns {Store}
 */
export function usableStorage(name) {
  try {
    const storage = window[name]; // not Node's, which all its connections would share
    storage.setItem("throwdown.probe", "");
    storage.removeItem("throwdown.probe");
    return storage;
  } catch {
    const items = new Map();
    return {
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, value) => items.set(key, value),
      removeItem: (key) => items.delete(key),
    };
  }
}

/**
 * Returns where the player's key is kept. A Chromium that does not partition storage denies it to
 * a frame when third-party cookies are blocked, and still allows a partitioned cookie.
 * @returns {Omit<Store, "removeItem">}
 */
export function keyStorage() {
  const storage = usableStorage("localStorage");
  if (!globalThis.document || globalThis.top === globalThis.self || storage instanceof Storage)
    return storage;
  return {
    getItem: (name) => readCookie(name) ?? storage.getItem(name),
    setItem(name, key) {
      storage.setItem(name, key);
      writeCookie(name, key, `${PARTITIONED}; Max-Age=${key ? KEY_SECONDS : 0}`);
    },
  };
}

/** Whether a guest outlasts a reload. Their own cookie is hidden from scripts, and navigator.cookieEnabled cannot be trusted. */
export function keepsGuests() {
  if (usableStorage("localStorage") instanceof Storage) return true;
  writeCookie("throwdown_probe", "1", "SameSite=Lax; Max-Age=5");
  if (top !== self) writeCookie("throwdown_probe", "1", `${PARTITIONED}; Max-Age=5`);
  return readCookie("throwdown_probe") === "1";
}

/** @param {string} name @param {string} value @param {string} attributes */
function writeCookie(name, value, attributes) {
  try {
    // biome-ignore lint/suspicious/noDocumentCookie: cookieStore does not exist on plain HTTP
    document.cookie = `${encodeURIComponent(name)}=${value}; Path=/; ${attributes}`;
  } catch {} // as in a sandboxed frame
}

/** @param {string} name */
function readCookie(name) {
  try {
    const cookies = document.cookie.split("; ").map((cookie) => cookie.split("="));
    return cookies.find(([found]) => found === encodeURIComponent(name))?.[1];
  } catch {}
}
