// The drawings, in a box of 100 by 100. Each is a list of paths, painted alike as SVG and on a canvas.

/** @typedef {{d: string, fill?: string, stroke?: string, width?: number}} Layer */

/** Each game's shapes. @type {Record<string, string[]>} */
export const SHAPES = {
  rps: ["rock", "paper", "scissors"],
  rpsls: ["rock", "paper", "scissors", "lizard", "spock"],
};

const INK = "#221a3a";
const OUTLINE = 3.2;

/** @param {string} d @param {string} fill @returns {Layer} */
const solid = (d, fill) => ({ d, fill, stroke: INK, width: OUTLINE });
/** @param {string} d @param {string} fill @returns {Layer} */
const patch = (d, fill) => ({ d, fill });
/** @param {string} d @returns {Layer} */
const line = (d, stroke = INK, width = OUTLINE) => ({ d, stroke, width });

/**
 * Joins parts under one outline. A part is a filled path, or a limb of the given thickness.
 * @param {string} colour @param {[string, number?][]} parts @returns {Layer[]}
 */
const figure = (colour, parts) => [
  ...parts.map(([d, thickness = 0]) => line(d, INK, thickness + 2 * OUTLINE)),
  ...parts.map(([d, thickness]) => (thickness ? line(d, colour, thickness) : patch(d, colour))),
];

const BOULDER = "M11 64 19 36 42 18 69 22 86 44 90 66 75 82 27 83Z";

/** @type {Record<string, Layer[]>} */
const DRAWINGS = {
  rock: [
    patch(BOULDER, "#a3a8bf"),
    patch("M19 36 42 18 69 22 60 42 36 48Z", "#dcdfeb"),
    patch("M60 42 69 22 86 44 90 66 75 82 65 64Z", "#747a99"),
    patch("M11 64 32 70 65 64 75 82 27 83Z", "#8a90ac"),
    line("M19 36 36 48 60 42 69 22M60 42 65 64 75 82M36 48 33 60M79 52l-4 6 4 6", INK, 2.2),
    line("M44 57h.1M52 53h.1M51 62h.1", "#747a99", 3.5),
    line(BOULDER, INK, 4),
  ],
  paper: [
    solid("M27 17 16 21 25 88 70 84Z", "#dfe3f5"),
    solid("M28 11 64 12 82 31 80 87 26 85Z", "#fff"),
    solid("M64 12 63 31 82 31Z", "#c9cff0"),
    line("M37 30h16M37 44l33 1M36 57l34 1M36 70l20 .6", "#5f7df2", 3.6),
  ],
  scissors: [
    solid("M74 7C60 17 48 35 42 56l10 6C62 46 72 28 74 7Z", "#c3c9de"),
    ...figure("#ff5d47", [
      ["M47 58 40 68", 7],
      ["M32 66a11 11 0 1 0 .1 0", 6],
    ]),
    solid("M26 7C40 17 52 35 58 56l-10 6C38 46 28 28 26 7Z", "#f6f8ff"),
    ...figure("#ff5d47", [
      ["M54 59 60 68", 7],
      ["M68 66a11 11 0 1 0 .1 0", 6],
    ]),
    solid("M50 46a3.6 3.6 0 1 0 .1 0Z", "#ffc53d"),
  ],
  lizard: [
    ...figure("#5fce52", [
      ["M50 34 37 32 33 22M53 40 66 47 75 41M42 56 29 54 21 62M48 59 59 61 63 68", 5.5],
      [
        "M33 22l-7-2m7 2-2-7m2 7 5-5M75 41l1-7m-1 7 7-3m-7 3 6 4M21 62l-7-1m7 1-5 6m5-6 2 7M63 68l7-1m-7 1 4 5",
        3,
      ],
      ["M51 26C49 14 62 6 73 8c5 9 2 23-10 25Z"],
      ["M58 27 52 35", 12],
      ["M52 37Q44 46 45 58", 17],
      ["M37 58C35 80 48 94 66 92c14-2 21-12 17-22-2 9-9 14-18 13-10-2-13-12-12-25Z"],
    ]),
    line("M52 37h.1M47 46h.1M45 56h.1", "#ffe36e", 5),
    line("M45 67h.1M48 77h.1M56 85h.1", "#ffe36e", 3.6),
    { d: "M57 11a4.4 4.4 0 1 0 .1 0ZM72 20a4.4 4.4 0 1 0 .1 0Z", fill: "#fff", stroke: INK, width: 2 },
    line("M57.6 15h.1M72.6 24h.1", INK, 4),
  ],
  spock: [
    ...figure("#ffcfa3", [
      ["M39 55 29 21M48 53 37.5 13M58 53 68 15M67 58 76 28", 9.5],
      ["M41 73 28 66 18 54", 10.5],
      ["M34 51H72L71 66Q70 76 65 84H41Q35 76 34 66Z"],
    ]),
    line("M33 19 41.5 47M71.5 24 64.5 49M44 63q6 4 6 11M52 59q6 2 12 0", INK, 2.2),
    solid("M37 81H69L70 94H36Z", "#3f7df0"),
    line("M39 87.5H67", "#ffc53d", 2.6),
  ],
  unknown: [line("M35 37c0-20 31-20 31-1 0 12-16 11-16 24M50 75h.1", INK, 10)],
  ready: [line("M28 52 44 68 73 34", INK, 11)],
  missed: [
    solid("M31 16H69C69 38 56 44 54 50 56 56 69 62 69 84H31C31 62 44 56 46 50 44 44 31 38 31 16Z", "#fff"),
    patch("M34 83C35 73 42 68 50 64 58 68 65 73 66 83Z", "#f0a020"),
    line("M26 15H74M26 85H74", INK, 7),
  ],
  trophy: [
    line("M30 25H16q0 23 19 25M70 25h14q0 23-19 25", INK, 4.5),
    solid("M45 58h10v18H45Z", "#f0a020"),
    solid("M29 16H71V38c0 32-42 32-42 0Z", "#ffc53d"),
    solid("M33 75H67V87H33Z", "#ff5d47"),
    line("M38 25v14", "#fff", 4),
  ],
  flag: [solid("M30 20c18-12 30 10 50 0V54c-20 10-32-12-50 0Z", "#fff"), line("M30 14V88", INK, 5)],
};

/** The colour of the disc behind each drawing. @type {Record<string, string>} */
const DISCS = { rock: "#ffb38a", paper: "#8fd3ff", scissors: "#ffdd75", lizard: "#ffb8d9", spock: "#b9adff" };

/** @param {string} name @returns {Layer[]} */
function layersOf(name) {
  return [
    solid("M50-14a64 64 0 0 0 0 128 64 64 0 0 0 0-128Z", DISCS[name] ?? "#fff6e0"),
    line("M-4 34A56 56 0 0 1 16 5", "#fff9", 4),
    ...DRAWINGS[name],
  ];
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
export function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

/** Returns a drawing on its disc, as SVG. @param {string} name @param {Record<string, number>} [box] */
export function icon(name, box) {
  const picture = svg("svg", { viewBox: "-17 -17 134 134", class: "icon", "aria-hidden": "true", ...box });
  for (const { d, fill = "none", stroke = "none", width = 0 } of layersOf(name)) {
    picture.append(svg("path", { d, fill, stroke, "stroke-width": width }));
  }
  return picture;
}

/** Paints a drawing on its disc, around the origin. @param {CanvasRenderingContext2D} ctx @param {string} name @param {number} radius */
export function paintShape(ctx, name, radius) {
  ctx.save();
  ctx.scale(radius / 64, radius / 64);
  ctx.translate(-50, -50);
  ctx.lineCap = ctx.lineJoin = "round";
  for (const { d, fill, stroke, width } of layersOf(name)) {
    const path = new Path2D(d);
    Object.assign(ctx, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    if (fill) ctx.fill(path);
    if (stroke) ctx.stroke(path);
  }
  ctx.restore();
}
