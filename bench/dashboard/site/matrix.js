// The flag matrix as a heat map, with .cpp beside .cu.
"use strict";

/** The colour is fullest at 32 times the fastest. */
const heat = (slowdown) =>
  `background:rgb(var(--heat) / ${(0.06 + 0.6 * Math.min(Math.log2(slowdown) / 5, 1)).toFixed(2)})`;

function heatCell(rows, fastest) {
  if (rows.length === 0) return el("td.quiet", "–");
  const [row] = rows;
  const slowdown = row.compute / fastest;
  const coloured = row.compute > 0 && row.backend !== "emulated";
  return el(
    "td.heat",
    {
      style: coloured ? heat(slowdown) : null,
      tip: () => [
        coloured && el("p", `${times(slowdown)} the time of this table's fastest`),
        rowTip(row),
      ],
    },
    row.status !== "failed" && seconds(row.compute),
    caveat(row),
  );
}

function pairCell(pair) {
  if (!pair) return el("td");
  const [base, other] = [rowAt(pair.base), rowAt(pair.other)];
  const figure = (value) => value?.toFixed(2) ?? "–";
  const tip = () => [
    el("strong", pair.verdict),
    facts({
      Ratio: `${other.flags} .${other.unit} over ${base.flags} .${base.unit}`,
      Interval: `${figure(pair.low)} to ${figure(pair.high)}`,
      "Differs in": pair.functions.join(", "),
    }),
    [base, other].map((row) => el("code", row.command)),
  ];
  return el(
    `td.pair.${pair.differs ? "differs" : ""}`,
    { tip },
    el("b", `${figure(pair.ratio)}×`),
    " ",
    el("span", pair.verdict),
  );
}

/** `rows` are of one backend and impl. */
function heatMap(rows, pairs) {
  const fastest = smallest(rows.map((row) => row.compute).filter(Boolean));
  const units = [...new Set(rows.map((row) => row.unit))].sort();
  const pairOf = (line) => pairs.find((pair) => line.some((row) => row.place === pair.other));
  const lines = groups(rows, (row) => row.flags);
  const base = rowAt(lines.map(pairOf).find(Boolean)?.base ?? null);
  const ratioName = units.length > 1 ? ".cu over .cpp" : base && `over ${base.flags}`;
  return el(
    "table.map",
    el(
      "thead",
      el(
        "tr",
        el("th", rows[0].cell),
        units.map((unit) => el("th.unit", `.${unit}`)),
        el("th.pair", ratioName),
      ),
    ),
    el(
      "tbody",
      lines.map((line) =>
        el(
          "tr",
          el("th", { scope: "row" }, line[0].flags),
          units.map((unit) =>
            heatCell(
              line.filter((row) => row.unit === unit),
              fastest,
            ),
          ),
          pairCell(pairOf(line)),
        ),
      ),
    ),
  );
}

function matrixCard({ rows, pairs }) {
  const [row] = rows;
  const device = rows.find((one) => one.device)?.device;
  const maps = groups(rows, (one) => one.cell).sort((a, b) => b.length - a.length);
  const node = card(
    row.title,
    dotted(device, row.machine.name, row.commit.id),
    el(
      "div.maps",
      maps.map((set) => heatMap(set, pairs)),
    ),
  );
  node.classList.toggle("whole-width", maps.length > 1);
  return node;
}

function matrix(passes) {
  const studies = block("matrices")
    .map(({ rows, pairs }) => ({ rows: rows.map(rowAt), pairs }))
    .filter(({ rows }) => passes(...rows))
    .sort((a, b) => b.rows.length - a.rows.length);
  return [
    heading(
      "Flag matrix",
      "The same source under each row of compiler flags, as a .cpp unit and as " +
        "a .cu unit. Cells give the median compute time, and a stronger colour is slower.",
    ),
    el(
      "div.toolbar",
      el(
        "div.legend",
        "Over the fastest:",
        [1, 2, 4, 8, 16, 32].map((slowdown) =>
          el("span.key", { style: heat(slowdown) }, `${slowdown}×`),
        ),
      ),
    ),
    studies.length === 0
      ? nothing("There is no flag matrix. Add one with `bench matrix --json FILE`.")
      : paged(studies, 10, (shown) => el("div.grid.wide", shown.map(matrixCard))),
  ];
}
