// The part of CBOR (RFC 8949) that compact patches use: the values of JSON.

const [UNSIGNED, NEGATIVE, TEXT, ARRAY, MAP] = [0, 1, 3, 4, 5];
const [IN_HEAD, INDEFINITE] = [24, 31];
const [FALSE, TRUE, NULL, FLOAT32, FLOAT64, BREAK] = [0xf4, 0xf5, 0xf6, 0xfa, 0xfb, 0xff];

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** Returns the items of a CBOR sequence, and throws if it is damaged. @param {ArrayBuffer} buffer @returns {any[]} */
export function readItems(buffer) {
  const bytes = new DataView(buffer);
  let at = 0;

  /** Passes so many bytes, and returns where they began. @param {number} size */
  function pass(size) {
    at += size;
    return at - size;
  }

  /** @param {number} info */
  function argument(info) {
    if (info < IN_HEAD) return info;
    let n = 0;
    for (let size = 2 ** (info - IN_HEAD); size > 0; size--) n = n * 256 + bytes.getUint8(at++);
    return n;
  }

  /** @template T @param {number} info @param {() => T} read */
  function entries(info, read) {
    const list = [];
    if (info === INDEFINITE) {
      while (bytes.getUint8(at) !== BREAK) list.push(read());
      at++;
    } else {
      for (let left = argument(info); left > 0; left--) list.push(read());
    }
    return list;
  }

  /** @returns {any} */
  function item() {
    const head = bytes.getUint8(at++);
    const [major, info] = [head >> 5, head & 31];
    if (major === UNSIGNED) return argument(info);
    if (major === NEGATIVE) return -1 - argument(info);
    if (major === ARRAY) return entries(info, item);
    if (major === MAP) return Object.fromEntries(entries(info, () => [item(), item()]));
    if (major === TEXT) {
      const size = argument(info);
      return utf8.decode(new Uint8Array(buffer, pass(size), size));
    }
    if (head === FALSE || head === TRUE) return head === TRUE;
    if (head === NULL) return null;
    if (head === FLOAT32) return bytes.getFloat32(pass(4));
    if (head === FLOAT64) return bytes.getFloat64(pass(8));
    throw new RangeError(`No value of JSON begins with the byte ${head}.`);
  }

  const items = [];
  while (at < buffer.byteLength) items.push(item());
  return items;
}
