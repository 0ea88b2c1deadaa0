/** @import { Pen } from "../../ui/canvas.js" */
/** @import { Scene } from "./scene.js" */
import { reducedMotion, surface } from "../../ui/canvas.js";
import { shortened } from "../../ui/sentence.js";
import { paintShape } from "./shapes.js";

const CLASH_MS = 320;
const CONFETTI_MS = 1400;
const CONFETTI = ["coral", "gold", "sky", "lilac", "cream"];
const HEIGHT = 300; // the scene's own units; its origin is the centre
const SMALLEST_TEXT = 27; // to which a larger line may shrink

/**
 * Runs the canvas on which rounds are revealed. The verdict is there from the first frame;
 * only the shapes move, so that two equal rounds in a row are still seen as two.
 * @param {HTMLCanvasElement} canvas @param {AbortSignal} signal @param {Scene} first
 * @returns {(scene: Scene) => boolean} Shows a scene, and tells whether it was news.
 */
export function startReveal(canvas, signal, first) {
  let scene = first;
  let shownAt = -Infinity;
  const repaint = surface(canvas, signal, (pen) => {
    const age = reducedMotion.matches ? Infinity : performance.now() - shownAt;
    const celebrating = scene.confetti && age < CONFETTI_MS;
    paintScene(pen, scene, Math.min(1, age / CLASH_MS));
    if (celebrating) paintConfetti(pen, age / CONFETTI_MS);
    if (celebrating || age < CLASH_MS) repaint();
  });
  return (next) => {
    if (JSON.stringify(next) === JSON.stringify(scene)) return false;
    scene = next;
    if (scene.tone !== "idle") shownAt = performance.now();
    repaint();
    return true;
  };
}

/** @param {Pen} pen @param {Scene} scene @param {number} progress */
function paintScene(pen, scene, progress) {
  const { ctx, theme } = pen;
  const width = (pen.width / pen.height) * HEIGHT;
  const spread = Math.min(width * 0.26, 150);
  ctx.fillStyle = theme(scene.tone);
  ctx.fillRect(0, 0, pen.width, pen.height);
  ctx.translate(pen.width / 2, pen.height / 2);
  ctx.scale(pen.height / HEIGHT, pen.height / HEIGHT);
  paintBackdrop(ctx, scene, width, spread);

  const offset = spread + 70 * (1 - progress) ** 3;
  paintSide(pen, scene, 0, -offset, progress);
  paintSide(pen, scene, 1, offset, progress);

  ctx.fillStyle = theme(scene.tone === "lose" || scene.tone === "idle" ? "cream" : "ink");
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  writeLine(pen, scene.caption.toUpperCase(), { style: "800", size: 14, y: -130, width });
  writeLine(pen, scene.tone === "tie" ? "=" : "vs", { style: "italic 900", size: 30, y: -36, width });
  writeLine(pen, scene.headline, { style: "italic 900", size: 42, y: 82, width });
  writeLine(pen, scene.detail, { style: "700", size: 22, y: 122, width });
}

/**
 * Writes a line that may be too long: smaller as far as it stays readable, and then with its name cut short.
 * @param {Pen} pen @param {string} sentence @param {{style: string, size: number, y: number, width: number}} line
 */
function writeLine({ ctx, theme }, sentence, { style, size, y, width }) {
  const room = width - 32;
  const leastScale = Math.min(1, SMALLEST_TEXT / size);
  ctx.font = `${style} ${size}px ${theme("font")}`;
  const text = shortened(sentence, (text) => ctx.measureText(text).width * leastScale <= room);
  const scale = Math.max(leastScale, Math.min(1, room / ctx.measureText(text).width));
  ctx.font = `${style} ${size * scale}px ${theme("font")}`;
  ctx.fillText(text, 0, y, room);
}

/** Throws scraps up from the centre, in the scene's units. @param {Pen} pen @param {number} progress */
function paintConfetti({ ctx, theme }, progress) {
  ctx.globalAlpha = Math.min(1, 4 * (1 - progress));
  for (let i = 0; i < 70; i++) {
    const [angle, speed] = [i * 2.4, 90 + 40 * Math.sqrt(i)];
    const reach = speed * (1 - (1 - progress) ** 3);
    ctx.save();
    ctx.translate(reach * Math.cos(angle), 0.5 * reach * Math.sin(angle) - 70 + 180 * progress ** 2);
    ctx.rotate(i + 8 * progress);
    ctx.fillStyle = theme(CONFETTI[i % CONFETTI.length]);
    ctx.fillRect(-6, -3, 12, 6);
    ctx.restore();
  }
}

/**
 * Rays for a win, rain for a loss and level bars for a tie, so that none rests on colour alone.
 * @param {CanvasRenderingContext2D} ctx @param {Scene} scene @param {number} width @param {number} spread
 */
function paintBackdrop(ctx, { tone, winner }, width, spread) {
  ctx.fillStyle = { win: "#ffffff4d", lose: "#00000024", tie: "#ffffff52", idle: "#ffffff12" }[tone];
  ctx.beginPath();
  if (tone === "tie") {
    for (let y = -HEIGHT / 2; y < HEIGHT / 2; y += 40) ctx.rect(-width / 2, y, width, 20);
  } else if (tone === "lose") {
    for (let x = -width / 2; x < width / 2 + 120; x += 44) {
      polygon(ctx, [x, -150], [x + 18, -150], [x - 102, 150], [x - 120, 150]);
    }
  } else {
    const centre = tone === "idle" ? 0 : (2 * winner - 1) * spread;
    for (let ray = 0; ray < 32; ray += 2) {
      ctx.moveTo(centre, -36);
      ctx.arc(centre, -36, width + HEIGHT, (ray * Math.PI) / 16, ((ray + 1) * Math.PI) / 16);
    }
  }
  ctx.fill();
}

/** @param {Pen} pen @param {Scene} scene @param {number} side @param {number} x @param {number} progress */
function paintSide({ ctx, theme }, { drawings, winner }, side, x, progress) {
  const standing = winner < 0 ? 0 : winner === side ? 1 : -1;
  const radius = 62 + standing * 9 * progress;
  ctx.save();
  ctx.translate(x, -36);
  if (standing > 0) paintBurst(ctx, radius, theme);
  if (standing < 0) {
    ctx.translate(0, 12 * progress);
    ctx.rotate(Math.sign(x) * 0.4 * progress);
  }
  paintShape(ctx, drawings[side], radius);
  if (standing < 0) {
    ctx.fillStyle = "#221a3a4d";
    ctx.beginPath();
    ctx.arc(0, 0, radius, 0, 2 * Math.PI);
    ctx.fill();
  }
  ctx.restore();
}

/** @param {CanvasRenderingContext2D} ctx @param {number} radius @param {Pen["theme"]} theme */
function paintBurst(ctx, radius, theme) {
  const points = Array.from({ length: 32 }, (_, i) => {
    const [reach, angle] = [radius + (i % 2 ? 6 : 20), (i * Math.PI) / 16];
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
  Object.assign(ctx, {
    fillStyle: theme("gold"),
    strokeStyle: theme("ink"),
    lineWidth: 3,
    lineJoin: "round",
  });
  ctx.beginPath();
  polygon(ctx, ...points);
  ctx.fill();
  ctx.stroke();
}

/** @param {CanvasRenderingContext2D} ctx @param {number[][]} points */
function polygon(ctx, ...points) {
  ctx.moveTo(points[0][0], points[0][1]);
  for (const [x, y] of points) ctx.lineTo(x, y);
  ctx.closePath();
}
