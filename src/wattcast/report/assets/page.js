// Charts are drawn when they first have a width, so those in a folded section cost nothing until it opens.
const charts = [...document.querySelectorAll(".chart")];
const touch = matchMedia("(pointer: coarse)").matches;

function draw(chart) {
  const width = chart.clientWidth;
  if (!width || chart.closest("details:not([open])") || chart.layout?.width === width) return;
  const { data, layout } = JSON.parse(chart.nextElementSibling.textContent);
  Plotly.react(chart, data, { ...layout, width, dragmode: touch ? false : "zoom" }, { displayModeBar: false });
}

const drawAll = () => charts.forEach(draw);
addEventListener("resize", drawAll);
addEventListener("toggle", drawAll, true);
addEventListener("beforeprint", () => {
  document.querySelectorAll("details").forEach((section) => (section.open = true));
  document.body.classList.add("printing");
  drawAll();
});
addEventListener("afterprint", () => {
  document.body.classList.remove("printing");
  drawAll();
});
drawAll();
drawAll(); // The first charts may have brought a scroll bar, which narrows the page.
