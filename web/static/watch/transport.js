import { find, onGameKey, setText } from "../ui/dom.js";

const STEP_MS = 33;
const SKIP_MS = 5000;

/**
 * Runs a replay's controls: play, pause, seek and speed. Paused, it has no timer.
 * @param {HTMLElement} panel @param {AbortSignal} signal @param {number} length
 * @param {(ms: number, played: boolean) => void} show Is told whether playing led there, or a jump.
 * @returns {() => void} Starts playing.
 */
export function startTransport(panel, signal, length, show) {
  const slider = find(panel, "input", HTMLInputElement);
  const speed = find(panel, "select", HTMLSelectElement);
  let position = 0;
  let timer = 0;

  /** @param {number} ms */
  function seek(ms, played = false) {
    position = Math.max(0, Math.min(ms, length));
    if (position === length) pause();
    slider.valueAsNumber = position;
    slider.ariaValueText = `${clock(position)} of ${clock(length)}`;
    setText(panel, ".clock", `${clock(position)} / ${clock(length)}`);
    show(position, played);
  }

  function play() {
    let before = performance.now();
    timer = setInterval(() => {
      const now = performance.now();
      seek(position + (now - before) * Number(speed.value), true);
      before = now;
    }, STEP_MS);
    setText(panel, ".toggle", "Pause");
    if (position === length) seek(0);
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    setText(panel, ".toggle", "Play");
  }

  const toggle = () => (timer ? pause() : play());
  slider.max = `${length}`;
  slider.oninput = () => seek(slider.valueAsNumber);
  find(panel, ".toggle").onclick = toggle;
  // The slider and the speed give up these keys. The speed keeps Up, Down and Enter.
  onGameKey(signal, (event) => {
    const skip = { ArrowLeft: -SKIP_MS, ArrowRight: SKIP_MS }[event.key];
    const onButton = event.target instanceof HTMLButtonElement;
    // Some layouts put another character on the space bar.
    const isSpace = event.key === " " || event.code === "Space";
    if (skip) seek(position + skip);
    else if (!isSpace || onButton) return;
    else if (!event.repeat) toggle();
    event.preventDefault();
  });
  signal.addEventListener("abort", pause);
  seek(0);
  return play;
}

/** @param {number} ms */
function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}
