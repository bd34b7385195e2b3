// Finding and making elements. Text only ever goes in through `textContent`, so it stays text.
/* exported byId, draw, write, shorten, pointerIn */

/**
 * @template {Element} T
 * @param {string} id
 * @param {{new (): T}} type
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * Adds a shape to a picture.
 * @param {SVGElement} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function draw(parent, tag, attributes = {}) {
  const shape = /** @type {SVGElement} */ (document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  parent.append(shape);
  return shape;
}

/**
 * Adds text to a picture.
 * @param {SVGElement} parent
 * @param {string} words
 * @param {Record<string, string | number>} attributes
 */
function write(parent, words, attributes) {
  const text = draw(parent, "text", attributes);
  text.textContent = words;
  return text;
}

/**
 * @param {string} words
 * @param {number} most
 */
function shorten(words, most) {
  const letters = [...words];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : words;
}

/**
 * Where a click was, in pixels from the top left corner of `picture`.
 * @param {Element} picture
 * @param {MouseEvent} click
 */
function pointerIn(picture, click) {
  const box = picture.getBoundingClientRect();
  return { x: click.clientX - box.left, y: click.clientY - box.top };
}
