// Draws snake, and sends its turns. The other snakes are drawn as the server last had them. The player's own is
// drawn a round trip ahead, where a turn made now will find it.

const SIZE = 32;
const TICK_MS = 50;
const GROWTH = 3;
const MAX_TURNS = 3;
const MAX_LEAD = 16; // ticks
const STALL_MS = 250;
const SWIPE_PX = 16;
const BURST_MS = 450;
const HEADINGS = { up: -SIZE, down: SIZE, left: -1, right: 1 };
const KEYS = {
  arrowup: "up",
  arrowdown: "down",
  arrowleft: "left",
  arrowright: "right",
  w: "up",
  s: "down",
  a: "left",
  d: "right",
};
const COLOURS = ["#ffc53d", "#8fd3ff", "#7ee0a0", "#ff9ad5", "#c3a6ff", "#ff9d4d", "#5fe3dd", "#e8e4d8"];

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const colourOf = (seat) => COLOURS[seat.charCodeAt(0) - "a".charCodeAt(0)];
const centre = (cell) => [(cell % SIZE) + 0.5, Math.floor(cell / SIZE) + 0.5];
const isWall = (cell) => centre(cell).some((at) => at < 1 || at > SIZE - 1);

export function mount(element, game) {
  const canvas = element.appendChild(document.createElement("canvas"));
  canvas.style.cssText = "display: block; width: 100%; height: 100%; object-fit: contain";
  canvas.setAttribute("role", "img");
  const clock = new Clock();
  let view;
  let unacked = [];
  let bursts = [];
  let pingAt = 0;
  let frame = 0;

  const steering = () => game.mode === "play" && view?.status === "playing" && view.state.snakes[view.you];
  const ownStep = () => clock.ahead(view.state.now) / view.state.pace;

  function send(move, turn) {
    const seq = game.send(move, turn && { step: turn.step });
    if (seq) unacked.push({ seq, turn, sentAt: performance.now() });
  }

  function steer(move) {
    if (!steering()) return;
    const turn = { step: Math.floor(ownStep()) + 1, heading: HEADINGS[move] };
    const { now, pace, apples, snakes } = view.state;
    const snake = withTurns(snakes[view.you], unacked);
    // Only the turns that still wait when this one arrives count. That can be a tick early, as an ack waits for a frame.
    const { turns } = predict(snake, apples, Math.floor(now / pace), ownStep() - 1 / pace);
    if (turns.length < MAX_TURNS && takes(snake, turn)) send(move, turn);
  }

  function draw(next, events) {
    const now = performance.now();
    view = next;
    const acked = unacked.find(({ seq }) => seq === view.ack);
    if (acked) clock.measure(now - acked.sentAt);
    unacked = unacked.filter(({ seq }) => seq > (view.ack ?? 0));
    clock.follow(view.state.now);
    element.style.touchAction = steering() ? "none" : "";
    if (steering() && now >= pingAt) {
      pingAt = now + 1000;
      send("ping");
    }
    bursts = [...bursts, ...events.map((event) => ({ ...event, at: now }))].filter(
      ({ at }) => now - at < BURST_MS,
    );
    for (const { kind, seat } of events) {
      const points = view.state.snakes[seat]?.points;
      if (seat === view.you) game.announce(`${kind === "crash" ? "Crash" : "Apple"}! You have ${points}.`);
    }
    canvas.ariaLabel = `Snake. ${standings(view)
      .map(({ name, points }) => `${name} ${points}`)
      .join(", ")}`;
    repaint();
  }

  function repaint() {
    if (view) frame ||= requestAnimationFrame(animate);
  }

  function animate() {
    const { now, pace, apples, snakes } = view.state;
    const step = Math.floor(now / pace);
    const shown = view.status === "playing" ? clock.shown(now) / pace - step : 1;
    const figures = Object.entries(snakes).map(([seat, snake]) =>
      seat === view.you && steering()
        ? { seat, ...predict(withTurns(snake, unacked), apples, step, ownStep()) }
        : { seat, ...snake, body: bodyOf(snake), progress: Math.min(shown, 1) },
    );
    paint(canvas, view, figures, bursts, game.mode !== "thumbnail");
    frame = clock.idleFor() < BURST_MS ? requestAnimationFrame(animate) : 0;
  }

  if (game.mode === "play") {
    game.onKey((event) => {
      const move = KEYS[event.key.toLowerCase()];
      if (!move) return;
      event.preventDefault();
      steer(move);
    });
    onSwipe(element, steer);
  }
  const resizes = new ResizeObserver(repaint);
  resizes.observe(canvas);
  return {
    draw,
    destroy() {
      cancelAnimationFrame(frame);
      resizes.disconnect();
    },
  };
}

/** Clock tells the game's time between patches, in ticks. It moves by small corrections, so that nothing jerks. */
class Clock {
  #origin = -Infinity;
  #heardAt = 0;
  #trips = [];
  #lead = 4; // a guess, until the first ack: too long a lead misplaces no turn, but too short a one does

  follow(tick) {
    this.#heardAt = performance.now();
    const origin = this.#heardAt - tick * TICK_MS;
    const error = origin - this.#origin;
    this.#origin = Math.abs(error) > STALL_MS ? origin : this.#origin + error / 10;
    if (this.#trips.length === 0) return;
    const lead = Math.min(Math.max(...this.#trips) / TICK_MS, MAX_LEAD);
    this.#lead += clamp(lead - this.#lead, -0.05, 0.5);
  }

  /** Notes how long a move took to be acknowledged. The lead covers the slowest of the last few. */
  measure(ms) {
    if (this.idleFor() > STALL_MS) return; // which says nothing of the usual delay
    this.#trips = [...this.#trips.slice(-4), ms];
  }

  idleFor = () => performance.now() - this.#heardAt;
  #now = () => (performance.now() - this.#origin) / TICK_MS;
  shown = (tick) => clamp(this.#now(), tick - 1, tick + 1);
  ahead = (tick) => clamp(this.#now(), tick - 1, tick + 4) + this.#lead;
}

/** The cells of a snake, from its head. */
function bodyOf({ head, bends = [], tail }) {
  if (!head) return [];
  const body = [head];
  for (const corner of [...bends, tail]) {
    const gap = corner - body.at(-1);
    const stride = Math.sign(gap) * (Math.abs(gap) < SIZE ? 1 : SIZE);
    while (body.at(-1) !== corner) body.push(body.at(-1) + stride);
  }
  return body;
}

/** Whether the rules' Move would take a turn, given room for it. */
function takes({ head, heading, turns }, turn) {
  const last = turns.at(-1)?.heading ?? heading;
  return head && Math.abs(turn.heading) !== Math.abs(last);
}

/** A snake with the turns that the server has yet to acknowledge. */
function withTurns(snake, unacked) {
  const steered = { ...snake, turns: [...(snake.turns ?? [])] };
  for (const { turn } of unacked) if (turn && takes(steered, turn)) steered.turns.push(turn);
  return steered;
}

/** Repeats the rules' advance, from the server's step to one with a fraction. Only the server says what crashes. */
function predict(snake, apples, from, to) {
  let { heading, grow = 0, turns } = snake;
  const body = bodyOf(snake);
  let step = from;
  for (; step + 1 <= to && body.length > 0 && !isWall(body[0]); step++) {
    if (turns[0]?.step <= step + 1) [{ heading }, ...turns] = turns;
    body.unshift(body[0] + heading);
    if (grow > 0) grow--;
    else body.pop();
    if (apples.includes(body[0])) grow += GROWTH;
  }
  return { body, grow, turns, heading: turns[0]?.heading ?? heading, progress: Math.min(to - step, 1) };
}

/** Calls steer for each stroke of a finger, which need not be lifted between them. */
function onSwipe(surface, steer) {
  let from;
  surface.onpointerdown = (event) => {
    from = event;
    surface.setPointerCapture(event.pointerId);
  };
  surface.onlostpointercapture = () => (from = undefined);
  surface.onpointermove = (event) => {
    if (event.pointerId !== from?.pointerId) return;
    const [across, down] = [event.clientX - from.clientX, event.clientY - from.clientY];
    if (Math.hypot(across, down) < SWIPE_PX) return;
    from = event;
    if (Math.abs(across) > Math.abs(down)) steer(across > 0 ? "right" : "left");
    else steer(down > 0 ? "down" : "up");
  };
}

function standings({ state, seats, you }) {
  return Object.entries(state.snakes)
    .map(([seat, { points }]) => ({ seat, points, name: seat === you ? "You" : (seats[seat]?.name ?? "") }))
    .sort((a, b) => b.points - a.points);
}

/** Paints in units of one cell. */
function paint(canvas, view, figures, bursts, labelled) {
  const side = Math.round(Math.min(canvas.clientWidth, canvas.clientHeight) * devicePixelRatio);
  if (canvas.width !== side) canvas.width = canvas.height = side;
  const pen = canvas.getContext("2d");
  pen.setTransform(side / SIZE, 0, 0, side / SIZE, 0, 0);
  pen.lineCap = pen.lineJoin = "round";
  pen.fillStyle = "#6a5db0";
  pen.fillRect(0, 0, SIZE, SIZE);
  pen.fillStyle = "#181330";
  pen.fillRect(1, 1, SIZE - 2, SIZE - 2);
  if (labelled) paintScores(pen, view);
  const eaten = figures.flatMap(({ body }) => body.slice(1));
  for (const apple of view.state.apples) if (!eaten.includes(apple)) dot(pen, centre(apple), 0.45, "#ff5a4d");
  for (const figure of figures) if (figure.body.length > 0) paintSnake(pen, figure, figure.seat === view.you);
  for (const { kind, seat, cell, at } of bursts) {
    const age = Math.min((performance.now() - at) / BURST_MS, 1);
    pen.globalAlpha = (1 - age) * 0.6;
    dot(pen, centre(cell), 0.5 + age * (kind === "crash" ? 3 : 1), colourOf(seat));
  }
  pen.globalAlpha = 1;
}

function paintScores(pen, view) {
  const seconds = Math.ceil(((view.state.end - view.state.now) * TICK_MS) / 1000);
  pen.font = "700 1.2px system-ui, sans-serif";
  pen.globalAlpha = 0.75;
  for (const [row, { seat, name, points }] of standings(view).entries()) {
    pen.fillStyle = colourOf(seat);
    pen.textAlign = "right";
    pen.fillText(points, 3.4, 2.8 + row * 1.5);
    pen.textAlign = "left";
    pen.fillText(name, 4, 2.8 + row * 1.5, 12);
  }
  pen.fillStyle = "#fff6e0";
  pen.textAlign = "right";
  pen.fillText(`${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`, SIZE - 1.8, 2.8);
  pen.textAlign = "center";
  const own = view.status === "playing" && view.state.snakes[view.you];
  if (own && !own.head) pen.fillText("Crash! Back in a moment", SIZE / 2, SIZE / 2);
  else if (view.you && view.state.now < 60) pen.fillText("Swipe, or use the arrow keys", SIZE / 2, SIZE - 3);
  pen.globalAlpha = 1;
}

/** During a step the head slides into its cell, and the tail out of its own unless the snake is growing. */
function paintSnake(pen, { seat, body, heading, grow, progress }, own) {
  const pointAt = (index) => {
    const [near, far] = [Math.floor, Math.ceil].map((round) => centre(body[round(index)]));
    return near.map((at, axis) => at + (far[axis] - at) * (index % 1));
  };
  const last = body.length - 1;
  const front = clamp(1 - progress, 0, last);
  const back = clamp(grow ? last : last - progress, front, last);
  const [x, y] = pointAt(front);
  pen.beginPath();
  pen.moveTo(x, y);
  for (let index = Math.ceil(front); index < back; index++) pen.lineTo(...centre(body[index]));
  pen.lineTo(...pointAt(back));
  for (const [width, colour] of [...(own ? [[1.15, "#fff"]] : []), [0.8, colourOf(seat)]]) {
    pen.lineWidth = width;
    pen.strokeStyle = colour;
    pen.stroke();
  }
  dot(pen, [x, y], 0.55, colourOf(seat));
  const [dx, dy] = [heading % SIZE, Math.trunc(heading / SIZE)];
  for (const eye of [-0.24, 0.24])
    dot(pen, [x + dx * 0.2 + dy * eye, y + dy * 0.2 + dx * eye], 0.13, "#181330");
  if (own && body.length < 6) {
    pen.fillStyle = "#fff";
    pen.fillText("You", x, y - 1.1);
  }
}

function dot(pen, [x, y], radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
