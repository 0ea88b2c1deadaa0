/** A board's width over its height, with room for its warning. */
const ASPECT = 11.5 / 24.25;
const CAPTION_PX = 16;

/** Keeps a list's boards in as many columns as make them largest. @param {HTMLElement} list @param {AbortSignal} signal @returns {() => void} Call it when their number changes. */
export function arrange(list, signal) {
  function fit() {
    const { clientWidth, clientHeight, childElementCount: boards } = list;
    const widths = Array.from({ length: boards }, (_, i) =>
      Math.min(clientWidth / (i + 1), (clientHeight / Math.ceil(boards / (i + 1)) - CAPTION_PX) * ASPECT),
    );
    const columns = 1 + widths.indexOf(Math.max(...widths));
    list.style.setProperty("--columns", `${columns}`);
    list.style.setProperty("--rows", `${Math.ceil(boards / columns)}`);
  }
  const observer = new ResizeObserver(fit);
  observer.observe(list);
  signal.addEventListener("abort", () => observer.disconnect());
  return fit;
}
