import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** The real `throwdown serve`. It first takes a free port, and comes back on the same one. */
export class Daemon {
  url = "http://127.0.0.1:0";
  #flags;
  #env;
  #child;
  #exited;

  constructor(flags, env) {
    this.#flags = flags;
    this.#env = { ...process.env, ...env };
  }

  async start() {
    const args = ["serve", "--addr", new URL(this.url).host, ...this.#flags];
    this.#child = spawn(process.env.THROWDOWN_TEST_BINARY, args, { env: this.#env });
    this.#exited = once(this.#child, "close");
    let log = "";
    this.#child.stderr.on("data", (chunk) => (log += chunk));
    this.url = await printedURL(this.#child.stdout);
    this.#child.stdout.resume();
    if (this.url) return;
    await this.#exited;
    throw new Error(`The server did not start: ${log}`);
  }

  async stop(signal) {
    this.#child.kill(signal);
    await this.#exited;
  }
}

async function printedURL(stdout) {
  for await (const line of createInterface(stdout)) {
    const url = line.match(/http:\/\/[\d.:]+/);
    if (url) return url[0];
  }
}
