import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { Daemon } from "./daemon.js";
import { expect } from "./fixtures.js";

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
  await launch(process.env.THROWDOWN_TEST_NATS, args, "Server is ready", started);
  return `nats://127.0.0.1:${port}`;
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
  const certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout privkey.pem -out fullchain.pem";
  execFileSync("openssl", certify.split(" "), { cwd: dir, stdio: "pipe" });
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
  await launch("nginx", ["-e", "stderr", "-p", dir, "-c", "nginx.conf"], "start worker process", started);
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
async function launch(program, args, ready, started) {
  const PATH = `${process.env.PATH}${delimiter}/usr/sbin`; // where Debian keeps nginx
  const child = spawn(program, args, { env: { ...process.env, PATH }, stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn").catch(() => {
    throw new Error(`The cluster's test needs ${program}; 'make test-web' installs it.`);
  });
  const ended = once(child, "close");
  started.push(() => {
    child.kill();
    return ended;
  });
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes(ready)) resolve();
    });
    ended.then(() => reject(new Error(`${program} did not start: ${log}`)));
  });
}

/** Systems lend ports from above this range, so no other test is given this one before it is used. */
async function freePort() {
  const port = randomInt(12000, 32000);
  const listener = createServer().listen(port, "127.0.0.1");
  try {
    await once(listener, "listening");
  } catch (error) {
    if (error.code === "EADDRINUSE") return freePort();
    throw error;
  }
  await once(listener.close(), "close");
  return `${port}`;
}
