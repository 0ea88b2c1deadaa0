/** @import { Fields } from "../throwdown.js" */
import { ownURL } from "../shell/router.js";
import { RequestError } from "../throwdown.js";

/**
 * Calls a route below api/device-link, with a POST if there is a body. It rejects with a RequestError.
 * @param {"" | "/peek" | "/claim"} route @param {Fields} [body] @returns {Promise<Fields>}
 */
export async function callDeviceLink(route, body) {
  const answer = await fetch(
    ownURL(`api/device-link${route}`),
    body && { method: "POST", body: JSON.stringify(body) },
  )
    .then((response) => response.json())
    .catch(() => ({ code: "offline", message: "The server cannot be reached just now. Try again." }));
  if (answer.code) throw new RequestError(answer.code, answer.message);
  return answer;
}
