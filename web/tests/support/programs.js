import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const FETCHED = fileURLToPath(new URL("../../../.cache/programs/bin", import.meta.url));

/** Adds the programs that `make test` has fetched to the PATH, and the folder where Debian keeps nginx. */
export function extendPath() {
  process.env.PATH = [FETCHED, process.env.PATH, "/usr/sbin"].join(delimiter);
}

/** Returns the path of a program, if it exists. It is given by a name on the PATH, or by an absolute path. */
export function findProgram(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(existsSync);
}
