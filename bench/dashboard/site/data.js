// The data that `bench dashboard` put in the page. bench/dashboard/views.hpp describes each block.
"use strict";

const parsedBlocks = new Map();

function block(name) {
  if (!parsedBlocks.has(name)) {
    parsedBlocks.set(name, JSON.parse(document.getElementById(`data-${name}`).textContent));
  }
  return parsedBlocks.get(name);
}

const about = block("about");

/** A view of one place in the table of rows, with a property for each column. */
class Row {
  constructor(place) {
    this.place = place;
  }
  get machine() {
    return about.machines[this.machineAt];
  }
  get commit() {
    return this.machine.commits[this.commitAt];
  }
  get title() {
    return `${this.name} ${this.precision}`.trim();
  }
  get cell() {
    return `${this.backend} ${this.impl}`;
  }

  static {
    const { texts, labels, numbers } = block("rows");
    const define = (name, get) => Object.defineProperty(this.prototype, name, { get });
    for (const [name, column] of Object.entries(labels)) {
      define(name, function () {
        return texts[column[this.place]];
      });
    }
    for (const [name, column] of Object.entries(numbers)) {
      define(name, function () {
        return column[this.place];
      });
    }
  }
}

const rowAt = (place) => (place === null ? null : new Row(place));

/** The items with equal keys, in order of first appearance. */
function groups(items, keyOf) {
  const found = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!found.has(key)) found.set(key, []);
    found.get(key).push(item);
  }
  return [...found.values()];
}

const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
