import { once } from "node:events";
import { connect, createServer } from "node:net";

const withoutCompact = (chunk) =>
  Buffer.from(chunk.toString("latin1").replace(/throwdown\.v1\.cbor, ?/, ""), "latin1");

/**
 * Starts a TCP proxy on loopback to the server at a URL. It holds all data for `delay` ms in each direction.
 * `overhear` is given each connection to the server, to read along.
 * If it is `plain`, the server never sees an offer of compact patches, and so answers as one that lacks them.
 */
export async function startRelay(target, { delay = 0, overhear, plain } = {}) {
  const { hostname, port } = new URL(target);
  const sockets = new Set();
  let cable = { pulled: false };
  let waiting = [];

  function track(socket) {
    sockets.add(socket);
    return socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
  }

  function carry(from, to, over, change = (chunk) => chunk) {
    const pass = (action) => {
      const arrive = () => over.pulled || action();
      if (delay > 0) setTimeout(arrive, delay);
      else arrive();
    };
    from.on("data", (chunk) => pass(() => to.write(change(chunk))));
    for (const event of ["end", "close"]) from.on(event, () => pass(() => to.end()));
  }

  function join(near) {
    if (near.destroyed) return;
    const far = track(connect({ host: hostname, port, noDelay: true, allowHalfOpen: true }));
    overhear?.(far);
    carry(near, far, cable, plain ? withoutCompact : undefined);
    carry(far, near, cable);
  }

  const listener = createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
    track(near);
    if (cable.pulled) waiting.push(near);
    else join(near);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${listener.address().port}`,
    /** How many connections have come during the silence. */
    waiting: () => waiting.length,
    /** Pulls the cable: open connections never carry anything again, not even a FIN, and new ones wait. */
    silence() {
      cable.pulled = true;
    },
    /** Lets new connections through, and those that have waited. */
    restore() {
      cable = { pulled: false };
      waiting.forEach(join);
      waiting = [];
    },
    close() {
      for (const socket of sockets) socket.destroy();
      return once(listener.close(), "close");
    },
  };
}
