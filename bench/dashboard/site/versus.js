// The CPU against the GPU, with the phases stacked.
"use strict";

function matchupsThat(passes) {
  return block("versus")
    .map(([cpu, gpu, compute, total, obstacle]) => ({
      cpu: rowAt(cpu),
      gpu: rowAt(gpu),
      row: rowAt(cpu ?? gpu),
      compute,
      total,
      obstacle,
    }))
    .filter(({ cpu, gpu }) => passes(cpu, gpu));
}

/** `gain` is the CPU's time over the GPU's. */
function winner(gain) {
  if (outcome(gain) === 0) return el("span.quiet", "level");
  return gain > 1 ? el("b.gpu", `GPU ${times(gain)}`) : el("b.cpu", `CPU ${times(1 / gain)}`);
}

function matchupTip({ cpu, gpu, compute, total }) {
  return [
    el("strong", cpu.title),
    facts({
      [measureNames.compute]: [
        winner(compute),
        ` (CPU ${seconds(cpu.compute)}, GPU ${seconds(gpu.compute)})`,
      ],
      [measureNames.total]: [
        winner(total),
        ` (CPU ${seconds(cpu.total)}, GPU ${seconds(gpu.total)})`,
      ],
      Commit: cpu.commit.id,
    }),
    [cpu, gpu].map((row) => row.command && el("code", row.command)),
  ];
}

const stackedTime = (row) => (row ? row.upload + row.compute + row.download : 0);

function phaseBar(side, row, longest) {
  const label = el("span.quiet", side.toUpperCase());
  if (!row) return el("div.bar", label, el("span.quiet", "not measured"));
  const tip = () => rowTip(row);
  if (row.status === "failed")
    return el("div.bar", { tip }, label, el("span", caveat(row), " ", row.reason));
  const phases = [
    ["upload", row.upload],
    [side, row.compute],
    ["download", row.download],
  ];
  const seen = phases.filter(([kind, time]) => kind === side || time / longest > 2e-3);
  return el(
    "div.bar",
    { tip },
    label,
    longest
      ? el(
          "div.track",
          seen.map(([kind, time]) => bar(kind, time / longest)),
        )
      : el("span.quiet", row.title),
    el("span.number", seconds(row.total ?? row.compute), caveat(row)),
  );
}

function matchupLine({ cpu, gpu, row, compute, total, obstacle }) {
  // Bars on one scale would suggest a ratio where the work is not the same.
  const longest =
    compute || !cpu?.verified || !gpu?.verified
      ? Math.max(stackedTime(cpu), stackedTime(gpu))
      : null;
  return el(
    "tr",
    el("td.name", row.title, quiet(dotted(cpu && hardware(cpu), gpu?.device, row.commit.id))),
    el("td.bars", phaseBar("cpu", cpu, longest), phaseBar("gpu", gpu, longest)),
    el("td.number.ratio", compute ? winner(compute) : quiet(obstacle)),
    el("td.number.ratio", total ? winner(total) : quiet("–")),
  );
}

function versus(passes, { sort }) {
  const matchups = matchupsThat(passes);
  const measure = sort === "total" ? "total" : "compute";
  const sign = sort === "losses" ? 1 : -1;
  // Failures come first, so that a long list does not hide them.
  const rank = ({ cpu, gpu, compute }) => {
    if (cpu?.status === "failed" || gpu?.status === "failed") return 0;
    return compute ? 1 : cpu && gpu ? 2 : 3;
  };
  matchups.sort((a, b) => rank(a) - rank(b) || sign * (a[measure] - b[measure]));
  return [
    heading(
      "CPU against GPU",
      "Tuned against tuned, at the newest commit that ran each workload. " +
        "Each pair of bars has its own scale, and shorter is faster.",
    ),
    el(
      "div.toolbar",
      legend(
        ["cpu", "CPU compute"],
        ["upload", "Upload"],
        ["gpu", "GPU compute"],
        ["download", "Download"],
      ),
      choice("sort", { "": "By compute", total: "By total", losses: "GPU's losses first" }),
    ),
    matchups.length === 0
      ? nothing("There are no tuned rows. Add some with `bench suite`.")
      : paged(matchups, 50, (shown) =>
          machineCards(shown, (group) =>
            table(
              ["Workload", "Median time", measureNames.compute, measureNames.total],
              group.map(matchupLine),
            ),
          ),
        ),
  ];
}
