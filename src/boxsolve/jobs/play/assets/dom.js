"use strict";
// Small helpers for building the page. Text only ever enters it as text, never as markup.

/** Each game's board class, by the game's name or "classic". Each adds itself. */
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

/** The numbers of a grid's rows and columns, which begin `margin` cells in from a board's edge. */
function axes({ rows, cols }, margin) {
  const axis = (letter, count) =>
    html(
      "div",
      { class: "axis", "data-axis": letter, "aria-hidden": true, "--margin": margin },
      ...Array.from({ length: count }, (_, place) =>
        html("span", {}, html("i", {}, letter), String(place + 1)),
      ),
    );
  return [axis("r", rows), axis("c", cols)];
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

function isInside({ rows, cols }, [row, col]) {
  return row >= 1 && row <= rows && col >= 1 && col <= cols;
}

const holds = (cells, cell) => cells.some((each) => sameCell(each, cell));

const inReadingOrder = (cells) => [...cells].sort((a, b) => a[0] - b[0] || a[1] - b[1]);

const cellName = ([row, col]) => `r${row}c${col}`;

/** Such as "a, b or c". */
const joined = (items, word = "and") =>
  [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(` ${word} `);

const spokenCell = ([row, col]) => `row ${row}, column ${col}`;
