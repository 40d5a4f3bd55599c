// Our tuned code against other packages, and against our own library and plain versions.
"use strict";

function rivalVerdict({ gain, obstacle, row }) {
  if (!gain) return row.verified ? el("span.quiet", obstacle) : caveat(row);
  if (outcome(gain) === 0) return el("span.quiet", "level");
  return gain > 1 ? el("b", `${times(gain)} slower`) : el("b.bad", `${times(1 / gain)} faster`);
}

function rivalBar(row, longest, kind, verdict) {
  return el(
    "div.bar.rival",
    { tip: () => rowTip(row) },
    el("span", row.impl),
    row.status === "failed"
      ? el("span.quiet", row.reason)
      : el("div.track", bar(kind, row.compute / longest)),
    el("span.number", row.status !== "failed" && seconds(row.compute)),
    el("span.number", verdict, row.disturbed && row.verified ? caveat(row) : null),
  );
}

function contestLine({ row, tuned, rivals }) {
  const longest = largest(
    [tuned, ...rivals.map((rival) => rival.row)].map((one) => one?.compute ?? 0),
  );
  const threads = rivals
    .filter((rival) => !row.device && rival.row.threads !== row.threads)
    .map((rival) => `${rival.row.impl} on ${rival.row.threads}`)
    .join(", ");
  return el(
    "tr",
    el("td.name", row.title, quiet(dotted(hardware(row), threads, row.commit.id))),
    el(
      "td.bars",
      tuned &&
        rivalBar(tuned, longest, row.device ? "gpu" : "cpu", !tuned.verified && caveat(tuned)),
      rivals.map((rival) => rivalBar(rival.row, longest, "other", rivalVerdict(rival))),
    ),
  );
}

function rivalSummary(rivals) {
  const handicap = ({ row, tuned }) =>
    !row.device && row.threads < tuned?.threads && "on fewer threads than tuned";
  const nameOf = (rival) =>
    dotted(rival.row.algo, rival.row.cell, rival.row.version, handicap(rival));
  const sets = groups(rivals, nameOf).sort((a, b) => nameOf(a[0]).localeCompare(nameOf(b[0])));
  const columns = ["Rival", "Speedup", "Wins", "Level", "Losses", "No ratio"];
  return card(
    "In all",
    "Tuned against each rival. A speedup is the geometric mean of the workloads with a ratio.",
    table(
      columns,
      sets.map((set) => {
        const { row } = set[0];
        const gains = set
          .filter((one) => one.gain && !one.row.disturbed && !one.tuned.disturbed)
          .map((one) => one.gain);
        const tally = [1, 0, -1].map(
          (result) => gains.filter((gain) => outcome(gain) === result).length,
        );
        return el(
          "tr",
          el(
            "td.name",
            `${row.impl} ${row.version} `,
            el("span.quiet", dotted(row.algo, row.backend, handicap(set[0]))),
          ),
          el("td.number", el("b", gains.length > 0 ? times(geometricMean(gains)) : "–")),
          [...tally, set.length - gains.length].map((n) => el("td.number", count(n))),
        );
      }),
    ),
  );
}

function peers(passes, { show }) {
  const rivals = block("peers")
    .map(([tuned, row, gain, obstacle]) => ({
      tuned: rowAt(tuned),
      row: rowAt(row),
      gain,
      obstacle,
    }))
    .filter(({ row }) => passes(row) && (show === "own") === !row.version);
  const contests = groups(rivals, ({ tuned, row }) => (tuned ?? row).place).map((set) => ({
    row: set[0].tuned ?? set[0].row,
    tuned: set[0].tuned,
    rivals: set,
  }));
  return [
    heading(
      "Peers",
      "Compute time beside our tuned code, on the same backend and the same work. " +
        "A wrong answer gets no ratio.",
    ),
    el("div.toolbar", choice("show", { "": "Other packages", own: "Our library and plain code" })),
    rivals.length === 0
      ? nothing("There are no such rows. Add some with `scripts/peers` or `--impl all`.")
      : [
          rivalSummary(rivals),
          paged(contests, 40, (shown) =>
            machineCards(shown, (group) =>
              table(["Workload", "Median compute time"], group.map(contestLine)),
            ),
          ),
        ],
  ];
}
