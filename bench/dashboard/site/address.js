// The address holds the page's state, as in #history?algo=NAME, so any view can be linked to.
"use strict";

function currentAddress() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { ...Object.fromEntries(new URLSearchParams(query)), view };
}

function addressOf({ view, ...settings }) {
  const query = String(new URLSearchParams(Object.entries(settings).filter(([, value]) => value)));
  return `#${view || "overview"}${query && "?"}${query}`;
}

/** A link to this view with some settings changed. */
const linkHere = (changes) => addressOf({ ...currentAddress(), ...changes });

/** A link to another view, which keeps the filters. */
function linkTo(view, changes = {}) {
  const { machine, algo, q } = currentAddress();
  return addressOf({ view, machine, algo, q, ...changes });
}

/** Returns a test of whether any of some rows passes the filters. */
function rowFilter({ machine, algo, q = "" }) {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const found = (row) => {
    const text = `${row.title} ${row.cell} ${row.flags} ${row.device} ${row.status}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return (...rows) =>
    rows.some(
      (row) =>
        row !== null &&
        (!machine || row.machine.key === machine) &&
        (!algo || row.algo === algo) &&
        (words.length === 0 || found(row)),
    );
}
