// Chart.js, in the page's colours and with the page's tooltip.
"use strict";

let waitingCharts = [];
let liveCharts = [];

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

function chartTooltip({ chart, tooltip: state }) {
  const point = state.opacity > 0 && state.dataPoints?.[0]?.raw;
  if (!point?.tip) return hideTooltip();
  const { left, top } = chart.canvas.getBoundingClientRect();
  return showTooltip(point.tip(), left + state.caretX, top + state.caretY);
}

/** A box that `drawCharts` fills once it is in the page. A point may have a `tip` function. */
function chartBox(label, height, { datasets, scales, plugins = [] }) {
  const canvas = el("canvas", { role: "img", "aria-label": label });
  waitingCharts.push(
    () =>
      new Chart(canvas, {
        type: "scatter",
        data: { datasets },
        plugins,
        options: {
          scales,
          animation: false,
          maintainAspectRatio: false,
          interaction: { mode: "nearest", intersect: false },
          plugins: {
            legend: { display: false },
            tooltip: { enabled: false, external: chartTooltip, filter: (item) => item.raw.tip },
          },
        },
      }),
  );
  return el("div.chart", { style: `height:${height}px` }, canvas);
}

function drawCharts() {
  Chart.defaults.color = colour("quiet");
  Chart.defaults.borderColor = colour("rule");
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.font.size = 11;
  for (const chart of liveCharts) chart.destroy();
  liveCharts = waitingCharts.map((make) => make());
  waitingCharts = [];
}

const dots = (data, name, style = {}) => ({
  data,
  borderColor: colour(name),
  backgroundColor: colour(name),
  ...style,
});

/** Chart.js puts nine ticks in each decade, which crowds the grid; this keeps the round ones. */
const logAxis = (label, options = {}) => ({
  type: "logarithmic",
  ticks: { callback: (value) => label(value), maxRotation: 0 },
  afterBuildTicks(axis) {
    const steps = axis.max / axis.min > 100 ? [1] : [1, 2, 5];
    const round = axis.ticks.filter(({ value }) =>
      steps.includes(+value.toExponential(3).split("e")[0]),
    );
    if (round.length > 1) axis.ticks = round;
  },
  ...options,
});

const tickSeconds = (value) => seconds(value).replace(/\.0+ /, " ");

/** Shades the plot from x = `from` to `to`, or rules a line if they are equal. */
const markers = (marks) => ({
  id: "markers",
  beforeDatasetsDraw({ ctx, chartArea: { top, height, right }, scales: { x } }) {
    ctx.save();
    for (const { from, to = from, tint } of marks) {
      const start = x.getPixelForValue(from);
      const end = to === Infinity ? right : x.getPixelForValue(to);
      ctx.fillStyle = colour(tint);
      ctx.globalAlpha = from === to ? 0.8 : 0.1;
      ctx.fillRect(start - 0.75, top, end - start + 1.5, height);
    }
    ctx.restore();
  },
});
