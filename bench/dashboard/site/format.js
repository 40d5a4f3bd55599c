// Numbers and rows as text.
"use strict";

const threeDigits = (value) => (value >= 99.95 ? count(Math.round(value)) : value.toPrecision(3));
const countFormat = new Intl.NumberFormat("en");
const count = (value) => countFormat.format(value);
const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const sizeFormat = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const size = (value) => sizeFormat.format(value).replace("K", "k").replace("B", "G");
const times = (ratio) => `${threeDigits(ratio)}×`;
const day = (date) => date.slice(0, 10);
const dotted = (...parts) => parts.filter(Boolean).join(" · ");

function scaled(value, units) {
  const [scale, unit] = units.find(([least]) => value >= least * 0.9995) ?? units.at(-1);
  return `${threeDigits(value / scale)} ${unit}`;
}

function seconds(value) {
  return value
    ? scaled(value, [
        [1, "s"],
        [1e-3, "ms"],
        [1e-6, "µs"],
        [1e-9, "ns"],
      ])
    : "0";
}

const perSecond = (value, unit) =>
  scaled(value, [
    [1e12, `T${unit}/s`],
    [1e9, `G${unit}/s`],
    [1e6, `M${unit}/s`],
  ]);

/** What a row ran on: its card, or its threads. */
const hardware = (row) => row.device || counted(row.threads, "thread");

/** 1 if a speedup is a win, -1 if it is a loss, and 0 if the sides are level. */
const outcome = (gain) => (gain > about.levelWithin ? 1 : gain < 1 / about.levelWithin ? -1 : 0);

const measureNames = { compute: "Compute alone", total: "With transfers", cold: "Cold start" };
