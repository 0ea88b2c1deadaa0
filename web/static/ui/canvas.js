/**
 * What a painter gets: a cleared canvas, its size in device pixels, and the theme's CSS variables.
 * @typedef {{ctx: CanvasRenderingContext2D, width: number, height: number, theme: (name: string) => string}} Pen
 */

const darkTheme = matchMedia("(prefers-color-scheme: dark)");
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Keeps a canvas painted at the device's pixel ratio: at most once a frame, and only when
 * asked to or after a change of size or theme.
 * @param {HTMLCanvasElement} canvas @param {AbortSignal} signal @param {(pen: Pen) => void} paint
 * @returns {() => void} Asks for a repaint.
 */
export function surface(canvas, signal, paint) {
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const style = getComputedStyle(canvas);
  let frame = 0;

  function repaint() {
    frame = 0;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (width === 0 || height === 0) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    ctx.clearRect(0, 0, width, height);
    ctx.save();
    paint({ ctx, width, height, theme: (name) => style.getPropertyValue(`--${name}`) });
    ctx.restore();
  }

  function invalidate() {
    frame ||= requestAnimationFrame(repaint);
  }

  const observer = new ResizeObserver(invalidate);
  observer.observe(canvas);
  addEventListener("resize", invalidate, { signal }); // zooming changes the ratio, not the CSS size
  darkTheme.addEventListener("change", invalidate, { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    cancelAnimationFrame(frame);
  });
  return invalidate;
}
