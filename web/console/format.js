/** Such as "12,345". @param {number} count */
export function figure(count) {
  return count.toLocaleString("en");
}

/** Such as "0.4 ms", "25 ms", "1.5 s", "12 min", "5 h" or "3 days". @param {number} seconds */
export function duration(seconds) {
  if (seconds < 0.01) return `${+(seconds * 1000).toFixed(1)} ms`;
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 10) return `${+seconds.toFixed(1)} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172_800) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86_400)} days`;
}

/** Joins the facts that there are, and keeps each figure on one line with its unit. @param {unknown[]} parts */
export function facts(...parts) {
  return parts.filter(Boolean).join("\u00a0· ").replace(/(\d) /g, "$1\u00a0");
}
