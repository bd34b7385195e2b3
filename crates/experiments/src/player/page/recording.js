// The recording that the page holds, and questions about it. Step 0 is the state before any event, and
// step s the state after `events[s - 1]`.
/* exported recording, lastStep, tickAt, viewAt, blockedAt, messagesAt, colourOf, firstWhere */

/**
 * @typedef {object} View What a node looks like from some step on.
 * @property {number} step
 * @property {"idle" | "active" | "candidate" | "follower" | "leader" | "down"} role
 * @property {string} note Its leader or its term, in words.
 * @property {string} state What the algorithm says of its state.
 * @property {{name: string, set: number, due: number}[]} timers
 *
 * @typedef {object} Station A node.
 * @property {number} index
 * @property {number} uid
 * @property {string} name Its name in a graph file, or else nothing.
 * @property {number} x From 0 to 1.
 * @property {number} y From 0 to 1.
 * @property {View[]} views In order of step. The first is that of step 0.
 *
 * @typedef {object} Happening One event, with all that its node does in response.
 * @property {number} tick
 * @property {number | null} node A place in `nodes`, unless it happens to the whole network.
 * @property {string} words
 * @property {string} sign Its mark in the space-time diagram, if it has one.
 * @property {number} count The election messages so far.
 *
 * @typedef {object} Message
 * @property {number} from A place in `nodes`.
 * @property {number} to
 * @property {number} sent The step at which it is sent.
 * @property {number} gone The first step at which it is no longer on its link.
 * @property {number} sentTick
 * @property {number | null} dueTick None if it is lost.
 * @property {string} label
 * @property {"election" | "announcement" | "control"} traffic
 * @property {number | null} uid
 *
 * @typedef {object} Recording
 * @property {string} title
 * @property {string} unit What time is counted in.
 * @property {string} opening
 * @property {string} closing
 * @property {number} firstTick
 * @property {number} firstCount
 * @property {boolean} isRing
 * @property {Station[]} nodes
 * @property {[number, number][]} links Directed, between places in `nodes`.
 * @property {Happening[]} events
 * @property {Message[]} messages In the order of their sending.
 * @property {{step: number, links: [number, number][]}[]} blocked
 * @property {{words: string, value: number}[]} formulas
 */

/** @type {Recording} */
const recording = JSON.parse(document.getElementById("recording")?.textContent ?? "");
const lastStep = recording.events.length;

/** Okabe and Ito's colours. Every message also has a label or a shape, so none relies on its colour. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999933"];
const uidsFromTheLargest = recording.nodes.map((node) => node.uid).sort((a, b) => b - a);

/** @param {number | null} uid */
function colourOf(uid) {
  const rank = uid === null ? -1 : uidsFromTheLargest.indexOf(uid);
  return rank < 0 ? "#666666" : COLOURS[rank % COLOURS.length];
}

/**
 * The first place in a list at which `holds` is true, given that it then stays true.
 * @template T
 * @param {T[]} list
 * @param {(item: T) => boolean} holds
 */
function firstWhere(list, holds) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(list[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @param {number} step */
function tickAt(step) {
  return step === 0 ? recording.firstTick : recording.events[step - 1].tick;
}

/**
 * @param {Station} node
 * @param {number} step
 */
function viewAt(node, step) {
  return node.views[firstWhere(node.views, (view) => view.step > step) - 1];
}

/** @param {number} step */
function blockedAt(step) {
  return recording.blocked[firstWhere(recording.blocked, (change) => change.step > step) - 1].links;
}

/**
 * The messages that are on their links.
 * @param {number} step
 */
function messagesAt(step) {
  return recording.messages.filter((message) => message.sent <= step && step < message.gone);
}
