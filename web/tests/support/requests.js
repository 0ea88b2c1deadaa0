// Ways to act as a page's player without its screens, over a second connection that lasts as long as the page.

async function connectOnce() {
  const { connect } = await import("/static/throwdown.js");
  window.link ??= connect();
}

/** Watches a topic from now on, and returns its view once the link is up. */
export async function watch(page, topic) {
  await page.evaluate(connectOnce);
  return page.evaluate((topic) => new Promise((resolve) => window.link.watch(topic, resolve)), topic);
}

/** Makes a request, and returns the answer. */
export async function ask(page, op, fields) {
  await watch(page, fields.topic ?? "me");
  return page.evaluate(([op, fields]) => window.link.request(op, fields), [op, fields]);
}
