// Who wins, and what regressed.
"use strict";

const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

const tile = (kind, label, value, note, href) =>
  el("a.card.tile", { href }, quiet(label), el(`div.figure.${kind}`, value), quiet(note));

const wins = (matchups, measure, result) =>
  matchups.filter((matchup) => outcome(matchup[measure]) === result).length;

function winTile(matchups, measure) {
  const note = dotted(
    `CPU wins ${count(wins(matchups, measure, -1))}`,
    `level ${count(wins(matchups, measure, 0))}`,
  );
  const label = `GPU wins, ${measureNames[measure].toLowerCase()}`;
  return matchups.length === 0
    ? tile("", label, "–", "no workload has a ratio", linkTo("versus"))
    : tile(
        "gpu",
        label,
        `${count(wins(matchups, measure, 1))} of ${count(matchups.length)}`,
        note,
        linkTo("versus"),
      );
}

/** A dot for each workload; of very many, evenly spaced ranks and the two ends. */
function speedupStrip(matchups, range) {
  const most = 200;
  const strip = (measure, y) => {
    const sorted = [...matchups].sort((a, b) => a[measure] - b[measure]);
    const shown =
      sorted.length <= most
        ? sorted
        : Array.from(
            { length: most },
            (_, i) => sorted[Math.round((i * (sorted.length - 1)) / (most - 1))],
          );
    const points = shown.map((matchup, i) => ({
      x: matchup[measure],
      y: y + (shown.length > 4 ? ((i * 0.618) % 1) * 0.5 - 0.25 : 0),
      tip: () => matchupTip(matchup),
    }));
    const tints = shown.map(
      (one) => `${colour(["cpu", "quiet", "gpu"][outcome(one[measure]) + 1])}c0`,
    );
    return { data: points, backgroundColor: tints, borderWidth: 0, pointRadius: 4, clip: false };
  };
  return chartBox("The GPU's speedup on each workload", 120, {
    datasets: [strip("compute", 1), strip("total", 0)],
    plugins: [markers([{ from: 1, tint: "quiet" }])],
    scales: {
      x: logAxis((value) => `${+value.toPrecision(2)}×`, range),
      y: {
        min: -0.5,
        max: 1.5,
        grid: { display: false },
        afterBuildTicks(axis) {
          axis.ticks = [{ value: 0 }, { value: 1 }];
        },
        ticks: { callback: (value) => (value ? "compute" : "total") },
      },
    },
  });
}

function winnerCard(matchups, range) {
  const { gpu } = matchups[0];
  const mean = (measure) =>
    el(
      "div",
      quiet(measureNames[measure]),
      el("div.verdict", winner(geometricMean(matchups.map((matchup) => matchup[measure])))),
    );
  const href = linkTo("versus", { algo: gpu.algo, machine: gpu.machine.key });
  return card(
    [el("a", { href }, gpu.algo), el("span.quiet", counted(matchups.length, "workload"))],
    `${gpu.device} against ${gpu.machine.name}`,
    el("div.means", mean("compute"), mean("total")),
    speedupStrip(matchups, range),
  );
}

function winnerCards(matchups) {
  if (matchups.length === 0) {
    return nothing(
      "No workload has verified tuned times from both the CPU and a GPU at one commit.",
    );
  }
  const gains = matchups.flatMap((matchup) => [matchup.compute, matchup.total]);
  const range = { min: Math.min(smallest(gains), 1) / 2, max: Math.max(largest(gains), 1) * 2 };
  const sets = groups(matchups, ({ gpu }) => `${gpu.machineAt}\n${gpu.device}\n${gpu.algo}`);
  return paged(sets, 12, (shown) =>
    el(
      "div.grid",
      shown.map((set) => winnerCard(set, range)),
    ),
  );
}

function sweepList(sweeps) {
  const line = (sweep) => {
    const { row } = sweep.points.at(-1);
    const href = linkTo("crossovers", { algo: row.algo, machine: row.machine.key });
    return el(
      "tr",
      el("td.wide", el("a", { href }, row.title), quiet(dotted(row.device, row.machine.name))),
      Object.keys(measureNames).map((measure) => el("td.number", crossoverVerdict(sweep, measure))),
    );
  };
  return el("div.card", table(["Largest size", ...Object.values(measureNames)], sweeps.map(line)));
}

const notice = (tone, label, text) => el("div.card.finding", badge(tone, label), text);

function notices({ machine: chosen }) {
  const idle = about.machines
    .filter(({ key }) => !chosen || key === chosen)
    .flatMap(({ name, idleCards }) =>
      idleCards.map(({ card: device, commit }) =>
        notice("warn", "GPU absent", `The ${device} has no row after ${commit}, on ${name}.`),
      ),
    );
  return [
    idle,
    about.unfinished.length > 0 &&
      notice(
        "warn",
        "unfinished",
        `These suites were interrupted, and lack rows: ${about.unfinished.join(", ")}`,
      ),
  ];
}

function alarmList(alarms) {
  const most = 8;
  if (alarms.length === 0) {
    const longest = `The longest history has ${counted(about.longestHistory, "commit")}`;
    return about.longestHistory < about.fewestCommits
      ? notice(
          "quiet",
          "too early",
          `${longest}, and a change of speed needs ${about.fewestCommits} to show.`,
        )
      : notice("good", "none found", `${longest}.`);
  }
  return el(
    "div.card",
    table(
      ["Workload", "What happened"],
      alarms.slice(0, most).map((alarm) => {
        const row = rowAt(alarm.row);
        const href = linkTo("history", { series: alarm.series });
        return el(
          "tr",
          el(
            "td.name",
            el("a", { href }, row.title),
            quiet(dotted(row.cell, hardware(row), row.machine.name)),
          ),
          el("td.wide", findingLine(alarm)),
        );
      }),
    ),
    alarms.length > most &&
      el(
        "div.pager",
        el("a", { href: linkTo("history", { show: "alarms" }) }, `See all ${count(alarms.length)}`),
      ),
  );
}

function overview(passes, address) {
  const sweeps = sweepsThat(passes)
    .filter(({ compared }) => compared !== null)
    .slice(0, 6);
  const matchups = matchupsThat(passes);
  const judged = matchups.filter(
    (matchup) =>
      matchup.compute && matchup.total && !matchup.cpu.disturbed && !matchup.gpu.disturbed,
  );
  const alarms = block("alarms").filter((alarm) => passes(rowAt(alarm.row)));
  const slower = alarms.filter((alarm) => alarm.ratio > 1).length;
  const faults = alarms.length - slower;
  const toAlarms = linkTo("history", { show: "alarms" });
  const left = matchups.length - judged.length;
  const sections = [
    [
      heading(
        "Who wins",
        "Tuned against tuned, as a geometric mean. Each dot is a workload, and " +
          "right of the line the GPU is faster. " +
          (left ? `Left out for lack of two sound runs of equal work: ${count(left)}.` : ""),
      ),
      winnerCards(judged),
      sweeps.length > 0 && [heading("From what size"), sweepList(sweeps)],
    ],
    [heading("What regressed"), alarmList(alarms)],
  ];
  return [
    notices(address),
    el(
      "div.tiles",
      winTile(judged, "compute"),
      winTile(judged, "total"),
      tile(
        slower ? "bad" : "",
        "Slowdowns",
        count(slower),
        "steps and drifts that still stand",
        toAlarms,
      ),
      tile(
        faults ? "bad" : "",
        "Faults",
        count(faults),
        "failures, lost accuracy or a lost GPU",
        toAlarms,
      ),
    ),
    alarms.length > 0 ? sections.reverse() : sections,
  ];
}
