import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/** Starts a program, with further variables in its environment. */
export async function launch(program, args, env) {
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  await once(child, "spawn").catch(() => {
    throw new Error(`This test needs ${program} on the PATH. 'make test' says how to get it.`);
  });
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  const exited = once(child, "exit");
  return {
    /** Waits until the program's log matches, and returns the match. */
    logged: (pattern) =>
      new Promise((resolve, reject) => {
        const check = () => pattern.test(log) && resolve(log.match(pattern));
        check();
        child.stderr.on("data", check);
        exited.then(() => reject(new Error(`${program} did not start: ${log}`)));
      }),
    stop: () => {
      child.kill();
      return exited;
    },
  };
}

/** Writes fullchain.pem and privkey.pem in a folder. */
export function selfSign(dir) {
  const certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout privkey.pem -out fullchain.pem";
  execFileSync("openssl", certify.split(" "), { cwd: dir, stdio: "pipe" });
}

/** Systems lend ports from above this range, so no other test is given this one before it is used. */
export async function freePort() {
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
