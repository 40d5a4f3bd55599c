// One series' times by commit.
"use strict";

function readPoint([commitAt, row, failure, runs, compute, total, fittedCompute, fittedTotal]) {
  return {
    commitAt,
    runs,
    compute,
    total,
    row: rowAt(row),
    failure: rowAt(failure),
    fitted: { compute: fittedCompute, total: fittedTotal },
  };
}

function historyChart(series, points, measure, height) {
  const { commits } = series.row.machine;
  const marked = (keep, y, tip) =>
    points
      .map((point, x) => ({ point, x }))
      .filter(({ point }) => keep(point))
      .map(({ point, x }) => ({ x, y: y(point), tip: () => tip(point) }));
  const time = (point) => point[measure];
  const timeTip = (point) => [
    el(
      "p",
      el("b", seconds(time(point))),
      ` on ${day(commits[point.commitAt].date)}`,
      point.runs > 1 && `, the median of ${point.runs} runs. The newest:`,
    ),
    rowTip(point.row),
  ];
  const goneTip = (point) =>
    `At ${commits[point.commitAt].id} this workload ran without the ${series.row.device}.`;
  const atFoot = { yAxisID: "foot", pointRadius: 5, borderWidth: 2 };
  const side = series.row.device ? "gpu" : "cpu";
  const fit = marked(
    (point) => point.fitted[measure],
    (point) => point.fitted[measure],
    timeTip,
  );
  const marks = series.findings
    .filter(({ kind }) => kind === "step" || kind === "drift")
    .map(({ kind, from, to, ratio }) => ({
      tint: ratio > 1 ? "bad" : "good",
      ...(kind === "step" ? { from: (from + to) / 2 } : { from, to }),
    }));
  const last = points.length - 1;
  const margin = Math.max(0.5, last / 100);
  return chartBox(`${series.row.title}: time by commit`, height, {
    plugins: [markers(marks)],
    datasets: [
      dots(fit, "text", {
        showLine: true,
        pointRadius: 0,
        borderWidth: points.length < about.fewestCommits ? 0 : 1.25,
      }),
      dots(
        marked((point) => point.runs && time(point), time, timeTip),
        side,
        { pointRadius: points.length > 150 ? 1.5 : 3, borderWidth: 0 },
      ),
      dots(
        marked((point) => !point.runs && time(point), time, timeTip),
        "quiet",
        { backgroundColor: "transparent" },
      ),
      dots(
        marked(
          (point) => point.failure,
          () => 0.06,
          (point) => rowTip(point.failure),
        ),
        "bad",
        { ...atFoot, pointStyle: "crossRot" },
      ),
      dots(
        marked(
          (point) => !point.row,
          () => 0.06,
          goneTip,
        ),
        "warn",
        { ...atFoot, pointStyle: "triangle", pointRadius: 4 },
      ),
    ],
    scales: {
      x: {
        min: -margin,
        max: last + margin,
        grid: { display: false },
        afterBuildTicks(axis) {
          const step = Math.ceil(points.length / Math.max(2, Math.floor(axis.maxWidth / 90)));
          axis.ticks = points
            .map((_, value) => ({ value }))
            .filter(({ value }) => (last - value) % step === 0);
        },
        ticks: { callback: (x) => commits[points[x].commitAt].id.slice(0, 7), maxRotation: 0 },
      },
      y: {
        display: points.some(time),
        beginAtZero: true,
        grace: "8%",
        ticks: { callback: tickSeconds, maxTicksLimit: 6 },
      },
      foot: { axis: "y", display: false, min: 0, max: 1 },
    },
  });
}
