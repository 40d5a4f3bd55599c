// Time against size, and where the GPU starts to win.
"use strict";

function crossoverVerdict(sweep, measure) {
  const { from, level } = sweep[measure];
  if (sweep.compared === null) return el("span.quiet", "needs both a CPU and a GPU");
  if (from === Math.min(...sweep.points.map(({ n }) => n))) {
    return el("b.gpu", "GPU wins at every size tried");
  }
  if (from !== null) return el("b.gpu", `GPU wins from n = ${size(from)}`);
  return level
    ? el("b", `level at n = ${size(sweep.compared)}`)
    : el("b.cpu", `no crossover up to n = ${size(sweep.compared)}`);
}

function sweepChart(sweep, measure, range) {
  const curve = (backend) =>
    dots(
      sweep.points
        .filter(({ row }) => row.backend === backend && row.verified && row[measure])
        .map(({ n, row }) => ({ x: n, y: row[measure], tip: () => rowTip(row) })),
      backend,
      { showLine: true, borderWidth: 2, clip: false },
    );
  const { from } = sweep[measure];
  const sizes = sweep.points.map(({ n }) => n);
  return el(
    "div",
    el("div.caption", el("span", measureNames[measure]), crossoverVerdict(sweep, measure)),
    chartBox(`${measureNames[measure]}: time against size`, 220, {
      datasets: [curve("cpu"), curve("gpu")],
      scales: {
        x: logAxis(size, { min: smallest(sizes), max: largest(sizes) }),
        y: logAxis(tickSeconds, range),
      },
      plugins: [markers(from === null ? [] : [{ from, to: Infinity, tint: "gpu" }])],
    }),
  );
}

function sweepCard(sweep) {
  const { row } = sweep.points.at(-1);
  const measures = Object.keys(measureNames);
  const all = sweep.points
    .flatMap((point) => measures.map((measure) => point.row[measure]))
    .filter(Boolean);
  const range = all.length > 0 ? { min: smallest(all) / 1.5, max: largest(all) * 1.5 } : {};
  const device = sweep.points.find((point) => point.row.device)?.row.device;
  return card(
    [row.title, el("span.quiet", "and smaller")],
    dotted(device, row.machine.name, row.commit.id),
    el(
      "div.thirds",
      measures.map((measure) => sweepChart(sweep, measure, range)),
    ),
    sweep.points
      .filter((point) => caveat(point.row))
      .map(({ n, row: odd }) =>
        el("p", caveat(odd), ` ${odd.backend} at n = ${size(n)} ${odd.reason}`),
      ),
  );
}

function sweepsThat(passes) {
  return block("sweeps")
    .map((sweep) => ({
      ...sweep,
      points: sweep.points.map(([n, row]) => ({ n, row: rowAt(row) })),
    }))
    .filter((sweep) => sweep.points.some(({ row }) => passes(row)));
}

function crossovers(passes) {
  const sweeps = sweepsThat(passes);
  return [
    heading(
      "Crossovers",
      "Time against size, on logarithmic axes. In the shaded part the GPU won " +
        "at every size measured.",
    ),
    el("div.toolbar", legend(["cpu", "CPU"], ["gpu", "GPU"])),
    sweeps.length === 0
      ? nothing("There are no sweeps. Add one with `bench sweep --json FILE`.")
      : paged(sweeps, 6, (shown) => shown.map(sweepCard)),
  ];
}
