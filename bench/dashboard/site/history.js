// History by commit, for each machine, with steps and drift marked.
"use strict";

function findingLine({ kind, ratio, alarm, text, build }) {
  const tone = alarm ? "bad" : ratio < 1 ? "good" : "warn";
  const name = { step: "step", drift: "drift", suspect: "watch" }[kind] ?? "fault";
  return el("div.finding", badge(tone, name), el("div", text, build && quiet(build)));
}

/** Each side's compile line, with the words that the other lacks marked. */
function buildsAround(finding) {
  const sides = [finding.before, finding.after].map(rowAt);
  if (sides[0].command === sides[1].command && sides[0].hash === sides[1].hash) return null;
  const words = sides.map((row) => row.command.split(" "));
  return sides.map(
    (row, i) =>
      row.command && [
        quiet(dotted(i === 0 ? "Before" : "After", row.commit.id, `code ${row.hash}`)),
        el(
          "code",
          words[i].map((word) => [words[1 - i].includes(word) ? word : el("mark", word), " "]),
        ),
      ],
  );
}

function onlyPoint(point, measure) {
  const { row } = point;
  return (
    point[measure] &&
    el(
      "div.finding",
      { tip: () => rowTip(row) },
      el("b.verdict", seconds(point[measure])),
      caveat(row),
      quiet(`at ${row.commit.id}, its only commit`),
    )
  );
}

function seriesCard(series, chosenMeasure, alone) {
  const { row, findings } = series;
  const points = series.points.map(readPoint);
  const onlyInTotal = findings.length > 0 && findings.every((finding) => finding.inTotal);
  const total = chosenMeasure ? chosenMeasure === "total" : onlyInTotal;
  const measure =
    total && row.backend === "gpu" && points.some((point) => point.total) ? "total" : "compute";
  const title = alone ? row.title : el("a", { href: linkHere({ series: series.id }) }, row.title);
  const build = row.flags && `${row.flags} .${row.unit}`;
  const idle = row.machine.commits.length - 1 - row.commitAt;
  return card(
    [title, el("span.quiet", measureNames[measure].toLowerCase())],
    dotted(
      row.cell,
      build,
      hardware(row),
      row.machine.name,
      idle > 0 && `last run ${counted(idle, "commit")} ago`,
    ),
    points.length > 1
      ? historyChart(series, points, measure, alone ? 360 : 190)
      : onlyPoint(points[0], measure),
    findings.map((finding) => [
      findingLine(finding),
      alone && finding.build && buildsAround(finding),
    ]),
  );
}

function historyView(passes, { series: id, show, measure }) {
  const all = block("history").map(([key, row, findings, points]) => ({
    id: key,
    row: rowAt(row),
    findings,
    points,
  }));
  // A peer's findings do not count, as they say nothing of our code.
  const weight = ({ row, findings }) => {
    if (row.version || findings.length === 0) return 0;
    return findings.some((finding) => finding.alarm) ? 2 : 1;
  };
  const least = { alarms: 2, changes: 1 }[show] ?? 0;
  const chosen = all
    .filter((series) => (id ? series.id === id : weight(series) >= least && passes(series.row)))
    .sort((a, b) => weight(b) - weight(a) || b.points.length - a.points.length);
  return [
    heading(
      "History",
      "One chart for each case on each machine, with a point for each commit. " +
        "Cases that regressed come first.",
    ),
    el(
      "div.toolbar",
      id
        ? el("a", { href: linkHere({ series: "" }) }, "← All cases")
        : choice("show", { "": "All", changes: "Changed", alarms: "Regressed" }),
      choice("measure", {
        "": "Automatic",
        compute: measureNames.compute,
        total: measureNames.total,
      }),
    ),
    legend(
      ["line", "Fit"],
      ["step", "Step"],
      ["drift", "Drift"],
      ["hollow", "Disturbed or inaccurate"],
      ["cross", "Failed"],
      ["gone", "GPU absent"],
    ),
    chosen.length === 0
      ? nothing("There is no such case.")
      : id
        ? seriesCard(chosen[0], measure, true)
        : paged(chosen, 12, (shown) =>
            el(
              "div.grid.wide",
              shown.map((series) => seriesCard(series, measure, false)),
            ),
          ),
  ];
}
