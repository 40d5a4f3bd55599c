// How near each row comes to what its hardware can do.
"use strict";

const ceilingKinds = new Map([
  ["read", ["Read", (rate) => perSecond(rate, "B")]],
  ["copy", ["Copy", (rate) => perSecond(rate, "B")]],
  ["bus", ["Bus", (rate) => perSecond(rate, "B")]],
  ["f32", ["Float32", (rate) => perSecond(rate, "FLOP")]],
  ["f64", ["Float64", (rate) => perSecond(rate, "FLOP")]],
  ["launch", ["Launch", seconds]],
]);

function ceilingFigures(row) {
  const measured = block("ceilings").find(
    ({ machineAt, backend, device }) =>
      machineAt === row.machineAt && backend === row.backend && device === row.device,
  );
  return (
    measured &&
    el(
      "div.rates",
      [...ceilingKinds].map(([kind, [name, format]]) =>
        measured.rates[kind] ? el("div", quiet(name), el("b", format(measured.rates[kind]))) : null,
      ),
    )
  );
}

function shareLine(rows) {
  return el(
    "tr",
    el("td.name", rows[0].title, quiet(`bound by ${rows[0].bound}`)),
    el(
      "td.bars",
      rows.map((row) =>
        el(
          "div.bar.labelled",
          { tip: () => rowTip(row) },
          el("span.quiet", row.impl),
          el(
            "div.track.full",
            bar(`${row.device ? "gpu" : "cpu"}.${row.impl === "tuned" ? "" : "faint"}`, row.share),
          ),
          el("span.number", `${(100 * row.share).toFixed(row.share < 0.1 ? 1 : 0)}%`, caveat(row)),
        ),
      ),
    ),
  );
}

function ceilings(passes) {
  const place = (row) => `${row.machineAt}\n${row.backend}\n${row.device}`;
  const rows = block("shares")
    .map(rowAt)
    .filter((row) => passes(row));
  const workloads = groups(rows, place).flatMap((set) => groups(set, (row) => row.title));
  return [
    heading(
      "Share of the ceiling",
      "Each row's rate, over the measured limit of memory or " +
        "arithmetic that binds it. A kernel can pass 100% by beating the probe that set the limit.",
    ),
    rows.length === 0
      ? nothing("No row has a share of a ceiling.")
      : paged(workloads, 60, (shown) =>
          groups(shown, ([row]) => place(row)).map((lines) => {
            const [[row]] = lines;
            return card(
              row.device || row.backend.toUpperCase(),
              row.machine.name,
              ceilingFigures(row),
              table(["Workload", "Share"], lines.map(shareLine)),
            );
          }),
        ),
  ];
}
