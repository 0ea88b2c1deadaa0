import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** The real `throwdown serve`, or another command with its flags. It first takes a free port, and comes back on the same one. */
export class Daemon {
  url = "http://127.0.0.1:0";
  /** What its latest run has written to stderr. */
  log = "";
  #command;
  #flags;
  #env;
  #child;
  #exited;

  constructor(flags, env, command = [process.env.THROWDOWN_TEST_BINARY, "serve"]) {
    this.#command = command;
    this.#flags = flags;
    this.#env = { ...process.env, ...env };
  }

  /** Any flags given here override the usual ones, for this run. */
  async start(...flags) {
    const [program, ...args] = [...this.#command, "--addr", new URL(this.url).host, ...this.#flags, ...flags];
    this.#child = spawn(program, args, { env: this.#env });
    this.#exited = once(this.#child, "close");
    this.log = "";
    this.#child.stderr.on("data", (chunk) => (this.log += chunk));
    this.url = await printedURL(this.#child.stdout);
    this.#child.stdout.resume();
    if (this.url) return;
    await this.#exited;
    throw new Error(`The server did not start: ${this.log}`);
  }

  /** Waits for it to end by itself. */
  async ended() {
    const [, signal] = await this.#exited;
    return { signal, log: this.log };
  }

  /** Restarts as another binary. */
  async upgradeTo(binary) {
    await this.stop("SIGTERM");
    this.#command = this.#command.with(0, binary);
    await this.start();
  }

  async stop(signal) {
    this.#child.kill(signal);
    await this.#exited;
  }
}

async function printedURL(stdout) {
  for await (const line of createInterface(stdout)) {
    const url = line.match(/https?:\/\/[\d.:]+/);
    if (url) return url[0];
  }
}
