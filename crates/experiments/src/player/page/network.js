// The picture of the network: its links, its nodes, and the messages on their way.
/* exported setUpNetwork */

const ROLE_SIGNS = { idle: "", active: "", candidate: "?", follower: "✓", leader: "★", down: "✕" };
/** More messages than this get no labels, and more than that are not all drawn. */
const MOST_LABELLED = 24;
const MOST_DRAWN = 400;

/** @typedef {{left: number, right: number, y: number}} Box The room that a line of text takes. */
/**
 * Where the words beside the nodes are, so that the messages' labels can keep clear of them.
 * @type {Map<SVGElement, Box>}
 */
const nodeWords = new Map();

/**
 * Draws the network. Returns the function that shows a step.
 * @param {(step: number) => void} goTo
 * @param {() => number} currentStep
 */
function setUpNetwork(goTo, currentStep) {
  const showLinks = setUpLinks();
  const showMessages = setUpMessages(goTo);
  const showNodes = recording.nodes.map((node, place) =>
    setUpNode(node, place, () => {
      const isItsOwn = (/** @type {Happening} */ event) => event.node === place;
      const next = recording.events.findIndex((event, index) => index >= currentStep() && isItsOwn(event));
      goTo(1 + (next < 0 ? recording.events.findIndex(isItsOwn) : next));
    }),
  );
  const roles = new Set(recording.nodes.flatMap((node) => node.views.map((view) => view.role)));
  const key = [...roles].filter((role) => ROLE_SIGNS[role]).map((role) => `${ROLE_SIGNS[role]} ${role}`);
  if (recording.messages.some((message) => message.traffic === "announcement")) key.push("▷ announcement");
  if (recording.nodes.some((node) => node.views.some((view) => view.timers.length > 0))) {
    key.push("the arc is the time left on a node's last timer");
  }
  byId("key", HTMLElement).textContent = ["The number in a node is its uid", ...key].join(" · ");

  return (/** @type {number} */ step) => {
    showLinks(step);
    for (const show of showNodes) show(step);
    showMessages(step);
  };
}

function setUpLinks() {
  const layer = byId("links", SVGElement);
  layer.classList.toggle("crowded", recording.links.length > 8 * recording.nodes.length);
  const known = new Set(recording.links.map(String));
  /** @type {Map<string, SVGElement>} */
  const lines = new Map();
  for (const [from, to] of recording.links) {
    const way = route(from, to);
    const wayBack = isRingOfTwo ? undefined : lines.get(`${to},${from}`);
    const line = wayBack ?? draw(layer, "path", { class: "link", d: way.path });
    lines.set(`${from},${to}`, line);
    if (isRingOfTwo || !known.has(`${to},${from}`)) {
      const transform = placed(way.at(1.02), radius / 5);
      draw(layer, "polygon", { class: "heading", points: "1,0 -1,.8 -1,-.8", transform });
    }
  }
  const signs = draw(layer, "g");
  /** @type {[number, number][]} */
  let shown = [];
  return (/** @type {number} */ step) => {
    const blocked = blockedAt(step);
    if (blocked === shown) return;
    for (const link of shown) lines.get(String(link))?.classList.remove("cut");
    signs.replaceChildren();
    // The sign stands at the sender's end, so a link that is blocked one way has only one.
    for (const [from, to] of blocked) {
      lines.get(`${from},${to}`)?.classList.add("cut");
      const { x, y } = route(from, to).at(0.1);
      write(signs, "⊘", { class: "cut-sign halo", x, y, "font-size": 0.8 * radius });
    }
    shown = blocked;
  };
}

/**
 * @param {Point & {angle: number}} point
 * @param {number} size
 */
function placed({ x, y, angle }, size) {
  return `translate(${x},${y}) rotate(${(angle * 180) / Math.PI}) scale(${size})`;
}

/**
 * The anchor of a text that runs from its point towards `dx`.
 * @param {number} dx
 */
function anchorTowards(dx) {
  if (Math.abs(dx) < 0.3) return "middle";
  return dx > 0 ? "start" : "end";
}

/**
 * The box of a text that stands at a point, and runs from it towards `dx`.
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} dx
 * @returns {Box}
 */
function boxOf(x, y, width, dx) {
  const left = x - { start: 0, middle: width / 2, end: width }[anchorTowards(dx)];
  return { left, right: left + width, y };
}

/**
 * Draws a node. Returns the function that shows a step.
 * @param {Station} node
 * @param {number} place
 * @param {() => void} onClick
 */
function setUpNode(node, place, onClick) {
  const { x, y } = places[place];
  const group = draw(byId("nodes", SVGElement), "g", { transform: `translate(${x},${y})`, role: "img" });
  group.addEventListener("click", onClick);
  const tip = draw(group, "title");
  draw(group, "circle", { class: "spotlight", r: 1.42 * radius });
  draw(group, "circle", { class: "disc", r: radius });
  const arc = { class: "timer", r: 1.2 * radius, pathLength: 1, transform: "rotate(-90)" };
  const timer = draw(group, "circle", { ...arc, "stroke-width": 0.16 * radius });
  const digits = String(node.uid).length;
  write(group, String(node.uid), { class: "uid", "font-size": radius * Math.min(1.15, 2.6 / digits) });

  const name = node.name ? `${node.name} (node ${node.index})` : `node ${node.index}`;
  const size = isRoomy ? Math.max(20, Math.min(30, 0.62 * radius)) : Math.max(17, 0.7 * radius);
  const angle = awayFromLinks(place);
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  const textX = dx * (1.5 * radius + (isRoomy ? 0 : 0.2 * size));
  const line = (/** @type {number} */ number, /** @type {string} */ style) => {
    const middle = isRoomy ? 1.1 * size * (1.2 * dy + number - 1) : 0;
    return write(group, "", {
      class: `halo ${style}`,
      x: textX,
      y: dy * (1.5 * radius + 0.2 * size) + middle,
      "font-size": size,
      "text-anchor": isRoomy ? anchorTowards(dx) : "middle",
    });
  };
  const [nameLine, roleLine, stateLine] = [line(0, ""), line(1, "role"), line(2, "state")];
  const room = anchorTowards(dx) === "middle" ? 340 : 595 - Math.abs(x - 600) - 1.5 * radius * Math.abs(dx);
  /** Long words are set smaller, and only then cut short. */
  const fit = (/** @type {SVGElement} */ text, /** @type {string} */ words) => {
    const fitting = Math.max(0.7 * size, Math.min(size, room / (0.58 * words.length)));
    text.setAttribute("font-size", String(fitting));
    const shown = shorten(words, Math.round(room / (0.58 * fitting)));
    text.textContent = shown;
    if (isRoomy) nodeWords.set(text, boxOf(x + textX, y + Number(text.getAttribute("y")), 0.62 * fitting * shown.length, dx));
  };
  if (isRoomy) fit(nameLine, node.name || name);

  return (/** @type {number} */ step) => {
    const view = viewAt(node, step);
    const isActing = recording.events[step - 1]?.node === place;
    group.setAttribute("class", `node ${view.role}${isActing ? " acting" : ""}`);
    const role = `${ROLE_SIGNS[view.role]} ${view.note || view.role}`.trim();
    const description = [name, `uid ${node.uid}`, view.role, view.note, view.state].filter(Boolean).join(", ");
    if (tip.textContent !== description) {
      tip.textContent = description;
      fit(roleLine, isRoomy ? role : ROLE_SIGNS[view.role]);
      fit(stateLine, isRoomy ? view.state : "");
    }
    const last = view.timers.at(-1);
    const left = last ? Math.max(0, last.due - tickAt(step)) / (last.due - last.set) : 0;
    timer.setAttribute("stroke-dasharray", `${left} 1`);
  };
}

/**
 * Returns the function that shows a step's messages. A message keeps its shape from step to step, so
 * that it glides.
 * @param {(step: number) => void} goTo
 */
function setUpMessages(goTo) {
  const layer = byId("messages", SVGElement);
  const size = Math.max(17, Math.min(30, 0.62 * radius));
  /** @type {Map<Message, {group: SVGElement, way: ReturnType<typeof route>, label: SVGElement}>} */
  const drawn = new Map();

  const add = (/** @type {Message} */ message) => {
    const way = route(message.from, message.to);
    const { angle } = way.at(0.5);
    const group = draw(layer, "g", { class: `message ${message.traffic}` });
    group.addEventListener("click", () => goTo(message.dueTick === null ? message.sent : message.gone));
    draw(group, "title").textContent = message.label;
    const scale = radius * (message.traffic === "control" ? 0.22 : 0.38);
    const shape = { points: "1,0 -.8,.8 -.8,-.8", "vector-effect": "non-scaling-stroke" };
    draw(group, "polygon", { ...shape, fill: colourOf(message.uid), transform: placed({ x: 0, y: 0, angle }, scale) });
    // The label goes to the right of the heading, which on a ring is its inside.
    const [dx, dy] = [-Math.sin(angle), Math.cos(angle)];
    const at = { x: dx * 0.8 * size, y: dy * 1.15 * size };
    const label = write(group, "", { ...at, "font-size": size, "text-anchor": anchorTowards(dx) });
    const parts = { group, way, label };
    drawn.set(message, parts);
    return parts;
  };

  return (/** @type {number} */ step) => {
    const underWay = messagesAt(step).slice(-MOST_DRAWN);
    const current = new Set(underWay);
    for (const [message, { group }] of drawn) {
      if (!current.has(message)) {
        group.remove();
        drawn.delete(message);
      }
    }
    const shares = sharesOfTheWay(underWay, tickAt(step));
    const points = underWay.map((message, i) => {
      const { group, way } = drawn.get(message) ?? add(message);
      const { x, y, angle } = way.at(shares[i]);
      // Each direction keeps to its right.
      const aside = recording.isRing ? 0 : 0.22 * radius;
      group.style.transform = `translate(${x - Math.sin(angle) * aside}px,${y + Math.cos(angle) * aside}px)`;
      return { x, y, angle };
    });
    const labels = labelsThatFit(underWay, points, size);
    underWay.forEach((message, i) => {
      const label = drawn.get(message)?.label;
      if (label && label.textContent !== labels[i]) label.textContent = labels[i];
    });
  };
}

/**
 * How far each message has come, from 0 to 1. Those on one link are kept apart.
 * @param {Message[]} messages
 * @param {number} tick
 */
function sharesOfTheWay(messages, tick) {
  /** @type {Map<number, number[]>} */
  const takenByLink = new Map();
  return messages.map(({ from, to, sentTick, dueTick }) => {
    const taken = takenByLink.get(from * places.length + to) ?? [];
    takenByLink.set(from * places.length + to, taken);
    const freeLength = Math.max(1, distance(places[from], places[to]) - 3.1 * radius);
    const gap = Math.min(0.6, (0.8 * radius) / freeLength);
    const isNear = (/** @type {number} */ share) => taken.some((other) => Math.abs(other - share) < 0.95 * gap);
    const due = dueTick === null ? 0.5 : 0.15 + (0.7 * (tick - sentTick)) / Math.max(1, dueTick - sentTick);
    const share = [due, due - gap, due + gap, due + 2 * gap].find((s) => s >= -0.16 && s <= 1.16 && !isNear(s)) ?? due;
    taken.push(share);
    return share;
  });
}

/**
 * Each message's label, or where that would run into anything its uid alone, or else nothing.
 * @param {Message[]} messages
 * @param {(Point & {angle: number})[]} points
 * @param {number} size
 */
function labelsThatFit(messages, points, size) {
  /** @type {Box[]} */
  const boxes = [];
  const taken = [...nodeWords.values()].filter((box) => box.left < box.right);
  const labels = messages.map(() => "");
  for (let i = messages.length - 1; i >= 0 && boxes.length < MOST_LABELLED; i--) {
    const { label, uid, dueTick } = messages[i];
    const { x, y, angle } = points[i];
    const [dx, dy] = [-Math.sin(angle), Math.cos(angle)];
    const lost = dueTick === null ? "✕ " : "";
    const whole = shorten(label.replace(/^(the|an?) | in epoch 0$/g, ""), 26);
    for (const words of [isRoomy ? lost + whole : "", lost + (uid ?? "")].filter(Boolean)) {
      const box = boxOf(x + dx * 0.8 * size, y + dy * 1.15 * size, 0.62 * size * words.length, dx);
      const meets = (/** @type {Box} */ other) =>
        other.left < box.right && box.left < other.right && Math.abs(other.y - box.y) < size;
      const covers = (/** @type {Point} */ node) =>
        node.x + 0.6 * radius > box.left && node.x - 0.6 * radius < box.right && Math.abs(node.y - box.y) < radius;
      const hides = (/** @type {Point} */ other, /** @type {number} */ j) =>
        j !== i && box.left < other.x && other.x < box.right && Math.abs(other.y - box.y) < 0.7 * size;
      const isInside = box.left >= 0 && box.right <= 1200;
      if (isInside && !boxes.some(meets) && !taken.some(meets) && !places.some(covers) && !points.some(hides)) {
        boxes.push(box);
        labels[i] = words;
        break;
      }
    }
  }
  return labels;
}
