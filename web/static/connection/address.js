import { pageProfile, pageURL, profileURL } from "./profile.js";

const PROFILE = /^[1-4]$/;

/** Returns the addresses of a server for one profile, and the name under which its key is stored. @param {string | URL} url */
export function serverAt(url) {
  const text = `${url}`.trim().replace(/^ws(s?:)/i, "http$1");
  const page = globalThis.location?.href;
  // "example.com/games" would pass for a path on the page's own site.
  const absolute = /^https?:\/\//i.test(text);
  if (!absolute && !(page && text.startsWith("/"))) {
    throw new TypeError("The url must be a server's address, such as https://games.example.com.");
  }
  const given = new URL(text, absolute ? undefined : page);
  // A path that starts with two slashes would pass for another host.
  const base = new URL(given.pathname.replace(/\/+/g, "/").replace(/(\/ws|\/?)$/, "/"), given);

  // Another site may have a ?profile= that means something else.
  const profile = (given.searchParams.get("profile") ?? pageProfile()?.trim().match(PROFILE)?.[0])?.trim();
  if (profile && !PROFILE.test(profile))
    throw new TypeError("The url's profile must be a number from 1 to 4.");
  return {
    socketURL: profileURL(profile, `ws${given.search}`, base.href.replace(/^http/, "ws")),
    pageURL: (/** @type {string} */ path) => pageURL(profile, path, base),
    keyName: `throwdown.v1.key.${profile || 1} ${base}`,
  };
}
