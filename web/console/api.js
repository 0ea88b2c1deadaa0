const POLL_MS = 2000;
const PATIENCE_MS = 30_000;

/**
 * Calls one of the admin listener's routes, and rejects with words for the operator.
 * @param {string} method @param {string} path @param {{body?: object, signal?: AbortSignal, patience?: number}} [options]
 */
export async function call(method, path, { body, signal, patience = PATIENCE_MS } = {}) {
  // Unlike the document's address, location's origin never holds a password, which fetch would refuse.
  const response = await fetch(new URL(`api/${path}`, location.origin + location.pathname), {
    method,
    body: JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(patience), ...(signal ? [signal] : [])]),
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  const isJSON = response.headers.get("Content-Type") === "application/json";
  if (!isJSON) throw new Error(`The server says: ${(await response.text()).slice(0, 200)}`);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

/** Runs a step now, and again after each pause while the page is in view, until the signal. @param {() => Promise<unknown>} step @param {AbortSignal} [signal] */
export async function poll(step, signal) {
  while (!signal?.aborted) {
    await step();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden)
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}
