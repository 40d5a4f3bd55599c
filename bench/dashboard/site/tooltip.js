// One tooltip, for the pointer, a finger and the keyboard.
"use strict";

const tooltip = document.getElementById("tooltip");

function hideTooltip() {
  tooltip.hidden = true;
}

/** Beside the point (x, y) of the window, and wholly inside it. */
function showTooltip(content, x, y) {
  tooltip.replaceChildren(el("div", content));
  tooltip.hidden = false;
  const { clientWidth, clientHeight } = document.documentElement;
  const below = y + 16 + tooltip.offsetHeight < clientHeight;
  tooltip.style.left = `${Math.max(8, Math.min(x + 12, clientWidth - tooltip.offsetWidth - 8))}px`;
  tooltip.style.top = `${Math.max(8, below ? y + 16 : y - 16 - tooltip.offsetHeight)}px`;
}

function addTooltip(node, content) {
  node.tabIndex = 0;
  node.classList.add("has-tip");
  node.setAttribute("aria-describedby", "tooltip");
  node.addEventListener("mousemove", (event) => showTooltip(content(), event.x, event.y));
  node.addEventListener("focus", () => {
    const { left, bottom } = node.getBoundingClientRect();
    showTooltip(content(), left, bottom - 8);
  });
  node.addEventListener("mouseleave", hideTooltip);
  node.addEventListener("blur", hideTooltip);
}

const facts = (entries) =>
  el(
    "dl",
    Object.entries(entries)
      .filter(([, value]) => value)
      .map(([name, value]) => [el("dt", name), el("dd", value)]),
  );

function rowTip(row) {
  const time = (value) => value && seconds(value);
  const interval = row.samples < 6 ? "range" : "95% interval";
  return [
    el("strong", `${row.cell} ${row.version}`),
    quiet(dotted(row.title, hardware(row))),
    facts({
      Compute:
        row.compute &&
        seconds(row.compute) +
          (row.samples < 2
            ? ", one sample"
            : ` (${interval} ${seconds(row.low)} to ${seconds(row.high)}, ${row.samples} samples)`),
      Upload: row.device && time(row.upload),
      Download: row.device && time(row.download),
      Total: row.device && time(row.total),
      "Cold start": time(row.cold),
      Status: dotted(row.status, row.reason, row.disturbed && "disturbed by other programs"),
      Commit: dotted(row.commit.id, row.file),
      Build: dotted(row.flags, row.unit && `.${row.unit}`, row.hash && `code ${row.hash}`),
    }),
    row.command && el("code", row.command),
  ];
}

document.addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());
document.addEventListener("touchmove", hideTooltip, { passive: true });
