"use strict";
// Small helpers for building the page. Text only ever enters it as text, never as markup.

/** Each game's board class, by the game's name. A game's `board.js` adds its own. */
const BOARDS = {};

const byId = (id) => document.getElementById(id);

/** Set attributes. A name such as "--row" is a CSS variable, and null removes an attribute. */
function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === null) node.removeAttribute(name);
    else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
  return node;
}

function html(tag, attributes = {}, ...children) {
  const node = set(document.createElement(tag), attributes);
  node.append(...children);
  return node;
}

function svg(tag, attributes = {}, ...children) {
  const node = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  node.append(...children);
  return node;
}

function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#icon-${name}` }));
}

/** Replace a node's children, of which there may be more than a call can take as arguments. */
function fill(node, children) {
  node.replaceChildren();
  for (const child of children) node.append(child);
  return node;
}

/** Leave unchanged text alone, or a screen reader would read it out again. */
function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** A passing effect, which is left out for a player who has asked for less motion. */
function animate(node, frames, options) {
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) node.animate(frames, options);
}

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const sameCell = (one, other) => one[0] === other[0] && one[1] === other[1];

const holds = (cells, cell) => cells.some((each) => sameCell(each, cell));

const spokenCell = ([row, col]) => `row ${row}, column ${col}`;
