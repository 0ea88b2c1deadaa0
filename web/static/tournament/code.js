/** Longer than any code, and short enough for an address. */
const LONGEST = 24;

/** Returns the code in what somebody typed or pasted, a whole link included. @param {string} text */
export function readCode(text) {
  const plain = text.normalize("NFKC");
  const code = plain.match(/\/t\/([^/?#]*)/i)?.[1] ?? plain;
  return code
    .toUpperCase()
    .replace(/[^A-Z\d]/g, "")
    .slice(0, LONGEST);
}
