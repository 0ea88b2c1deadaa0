import { framerSettings } from "./frame.js";

/** Where a history entry's state keeps the profile that its address leaves out. */
export const PROFILE_KEY = "throwdown.v1.profile";

/** Returns which of the browser's players the page was opened as. @returns {string | undefined} */
export function pageProfile() {
  return (
    new URLSearchParams(globalThis.location?.search).get("profile") ??
    globalThis.history?.state?.[PROFILE_KEY]
  );
}

/** Returns an address for a profile. @param {string | undefined} profile @param {string} path @param {string | URL} base */
export function profileURL(profile, path, base) {
  const url = new URL(path, base);
  if (profile) url.searchParams.set("profile", profile);
  return url;
}

/** Returns the address of a page that is to have this page's player. @type {typeof profileURL} */
export function pageURL(profile, path, base) {
  const url = profileURL(profile, path, base);
  for (const [name, value] of Object.entries(framerSettings())) url.searchParams.set(name, value);
  return url;
}
