// Draws the view that the address names, and keeps the controls and the address in step.
"use strict";

const views = new Map([
  ["overview", ["Overview", overview]],
  ["versus", ["CPU against GPU", versus]],
  ["crossovers", ["Crossovers", crossovers]],
  ["ceilings", ["Ceilings", ceilings]],
  ["matrix", ["Flag matrix", matrix]],
  ["peers", ["Peers", peers]],
  ["history", ["History", historyView]],
]);

const filters = document.getElementById("filters");
const themeButton = document.getElementById("theme");
const systemDark = matchMedia("(prefers-color-scheme: dark)");
let chosenTheme = null;

function render() {
  const address = currentAddress();
  const shown = views.has(address.view) ? address.view : "overview";
  const [title, draw] = views.get(shown);
  const theme = chosenTheme ?? (systemDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  themeButton.textContent = theme === "dark" ? "Light" : "Dark";
  document.title = `${title} · Assay`;
  for (const field of filters.elements) field.value = address[field.name] ?? "";
  document
    .getElementById("tabs")
    .replaceChildren(
      ...[...views].map(([view, [name]]) =>
        el("a", { href: linkTo(view), "aria-current": String(view === shown) }, name),
      ),
    );
  hideTooltip();
  document
    .getElementById("view")
    .replaceChildren(el("div.stack", { "data-view": shown }, draw(rowFilter(address), address)));
  drawCharts();
}

function applyFilters() {
  // Typing must not fill the Back button with an entry for each letter.
  history.replaceState(
    null,
    "",
    linkHere({ ...Object.fromEntries(new FormData(filters)), page: "", series: "" }),
  );
  render();
}

/** A browser may deny storage to a page from disk, and the choice then lasts until it is closed. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

filters.elements.machine.append(
  ...about.machines.map(({ key, name }) => el("option", { value: key }, name)),
);
filters.elements.algo.append(...about.algos.map((algo) => el("option", { value: algo }, algo)));
document.getElementById("about").textContent = dotted(
  counted(about.rows, "row"),
  counted(about.files, "file"),
  counted(about.machines.length, "machine"),
  `to ${day(about.date)}`,
);

filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
themeButton.addEventListener("click", () => {
  chosenTheme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem("assay-theme", chosenTheme));
  render();
});
systemDark.addEventListener("change", render);
window.addEventListener("hashchange", () => {
  render();
  scrollTo(0, 0);
});
chosenTheme = withStorage((storage) => storage.getItem("assay-theme"));
render();
