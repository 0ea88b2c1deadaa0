import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Daemon } from "./daemon.js";
import { expect } from "./fixtures.js";
import { freePort, launch, selfSign } from "./launch.js";

const SHIPPED = new URL("../../../docs/deploy/nginx-cluster.conf", import.meta.url);

/** A fixture: real nginx, with the shipped config, before three nodes and a real NATS server. */
export async function runCluster(flags, use) {
  const dir = await mkdtemp(join(tmpdir(), "throwdown-cluster-"));
  const started = [];
  try {
    const nats = await startNATS(dir, started);
    const nodes = [];
    for (let i = 0; i < 3; i++) nodes.push(await startNode(["--nats", nats, ...flags], started));
    for (const node of nodes) await expect.poll(() => node.metric("cluster_nodes")).toBe(3);
    await use({ nodes, url: await startNginx(dir, nodes, started) });
  } finally {
    for (const stop of started.reverse()) await stop();
    await rm(dir, { recursive: true });
  }
}

async function startNATS(dir, started) {
  const port = await freePort();
  const args = ["--jetstream", "--store_dir", dir, "--addr", "127.0.0.1", "--port", port];
  await startProgram(process.env.THROWDOWN_TEST_NATS, args, /Server is ready/, started);
  return `nats://127.0.0.1:${await hideHangUps(port, started)}`;
}

/** Relays to a port, but passes on no close. A killed node is then as silent as a dead machine, so its outage lasts a lease. */
async function hideHangUps(port, started) {
  const sockets = [];
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    far.pipe(near).pipe(far, { end: false });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  started.push(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  return relay.address().port;
}

async function startNode(flags, started) {
  const admin = `127.0.0.1:${await freePort()}`;
  const node = new Daemon([...flags, "--admin-addr", admin]);
  await node.start();
  started.push(() => node.stop("SIGKILL"));
  node.metric = async (name) => {
    const page = await (await fetch(`http://${admin}/metrics`)).text();
    return Number(page.match(new RegExp(`^throwdown_${name} (.+)`, "m"))[1]);
  };
  return node;
}

async function startNginx(dir, nodes, started) {
  const address = `127.0.0.1:${await freePort()}`;
  selfSign(dir);
  const site = await shippedConfig([
    ["listen 443", `listen ${address}`],
    ["listen [::]:443 ssl;", ""],
    ["/etc/ssl/throwdown", dir],
    ...nodes.map((node, i) => [`10.0.1.${i + 1}:8080`, new URL(node.url).host]),
  ]);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  // Without buffering, a worker that runs as nobody needs no folder of ours.
  const config = `daemon off; pid nginx.pid; error_log stderr notice; events {}
    http { access_log off; proxy_max_temp_file_size 0; ${folders.join(" ")}\n${site} }`;
  await writeFile(join(dir, "nginx.conf"), config);
  await startProgram(
    "nginx",
    ["-e", "stderr", "-p", dir, "-c", "nginx.conf"],
    /start worker process/,
    started,
  );
  return `https://${address}`;
}

async function shippedConfig(replacements) {
  let config = await readFile(SHIPPED, "utf8");
  for (const [shipped, local] of replacements) {
    expect(config).toContain(shipped);
    config = config.replaceAll(shipped, local);
  }
  return config;
}

/** Starts a program, and waits until its log says that it is ready. */
async function startProgram(program, args, ready, started) {
  const { logged, stop } = await launch(program, args);
  started.push(stop);
  await logged(ready);
}
