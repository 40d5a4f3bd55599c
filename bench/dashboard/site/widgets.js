// Pieces of page that several views use. All text enters through `el`, and never as markup.
"use strict";

/** el("td.number", {title: "…"}, children…). The attributes are optional; `tip` is a tooltip. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "tip") addTooltip(node, value);
    else if (value !== null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const quiet = (...text) => el("div.quiet", text);
const badge = (kind, text) => el(`span.badge.${kind}`, text);
const heading = (title, text) => el("div.heading", el("h2", title), text && el("p.quiet", text));
const card = (title, subtitle, ...content) =>
  el("section.card", el("h3", title), subtitle && quiet(subtitle), content);
const legend = (...entries) =>
  el(
    "div.legend",
    entries.map(([kind, text]) => el("span", el(`i.swatch.${kind}`), text)),
  );

/** `hint` says how to get data, for when the filters are not the cause. */
function nothing(hint) {
  const { view, machine, algo, q } = currentAddress();
  return el(
    "div.card.empty",
    machine || algo || q
      ? ["Nothing here matches the filters. ", el("a", { href: addressOf({ view }) }, "Clear them")]
      : hint,
  );
}

/** Why a row's time is not to be taken at face value, if it is not. */
function caveat(row) {
  if (!row) return null;
  if (row.status === "failed") return badge("bad", "failed");
  if (!row.verified) return badge("warn", row.status === "inaccurate" ? row.status : "unverified");
  return row.disturbed ? badge("warn", "disturbed") : null;
}

/** On a phone each line becomes a block, and each cell shows its column's name. */
function table(columns, lines) {
  for (const line of lines) {
    [...line.children].forEach((cell, i) => {
      cell.dataset.column = columns[i];
    });
  }
  const head = columns.map((name, i) => el("th", { class: lines[0].children[i].className }, name));
  return el("table.list", el("thead", el("tr", head)), el("tbody", lines));
}

const bar = (kind, fraction) =>
  el(`i.fill.${kind}`, { style: `width:${(100 * Math.min(fraction, 1)).toFixed(2)}%` });

/** Links that set one setting of the address. `options` maps values to names; "" is the default. */
function choice(setting, options) {
  const chosen = currentAddress()[setting] ?? "";
  return el(
    "div.choice",
    Object.entries(options).map(([value, name]) =>
      el(
        "a",
        {
          href: linkHere({ [setting]: value, page: "" }),
          "aria-current": String(value === chosen),
        },
        name,
      ),
    ),
  );
}

/** Draws one page of `items`, so that no archive is too large to open. */
function paged(items, perPage, draw) {
  const pages = Math.ceil(items.length / perPage);
  const page = Math.max(1, Math.min(parseInt(currentAddress().page, 10) || 1, pages));
  const shown = items.slice((page - 1) * perPage, page * perPage);
  const link = (to, text) =>
    to < 1 || to > pages ? el("span.quiet", text) : el("a", { href: linkHere({ page: to }) }, text);
  return [
    draw(shown),
    pages > 1 &&
      el(
        "div.pager",
        link(page - 1, "Previous"),
        el("span", `Page ${count(page)} of ${count(pages)}`),
        link(page + 1, "Next"),
      ),
  ];
}

/** A card for each machine among `items`, each of which has a `row`. */
const machineCards = (items, draw) =>
  groups(items, (item) => item.row.machineAt).map((group) =>
    card(group[0].row.machine.name, "", draw(group)),
  );
