// Draws each [data-chart] element with uPlot. Scales start at zero, and a time with no sample is a gap.

const WHOLE_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 240, 360, 720].map((minutes) => minutes * 60);
const plots = new Map();
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });
const precise = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name).trim();
const clock = (seconds, end) => new Date(seconds * 1000).toISOString().slice(11, end);
const size = (element) => ({ width: element.clientWidth, height: 150 });

function options(element, lines) {
  const axis = { stroke: () => colour("muted"), font: "11px system-ui, sans-serif", ticks: { show: false } };
  return {
    ...size(element),
    padding: [10, 14, 0, 0],
    cursor: { y: false, drag: { x: false, y: false } },
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    scales: { y: { range: (plot, least, most) => [0, Math.max(2, most ?? 0) * 1.1] } },
    axes: [
      {
        ...axis,
        size: 26,
        space: 70,
        incrs: WHOLE_MINUTES,
        grid: { show: false },
        values: (plot, at) => at.map((seconds) => clock(seconds, 16)),
      },
      {
        ...axis,
        size: 44,
        grid: { stroke: () => colour("line"), width: 1 },
        values: (plot, at) => at.map(compact.format),
      },
    ],
    series: [
      { label: " ", value: (plot, seconds) => (seconds == null ? "" : "at " + clock(seconds, 19)) },
      ...lines.map((line) => ({
        label: line.label,
        stroke: () => colour(line.colour),
        fill: () => colour(line.colour) + "1f",
        width: 1.5,
        points: { show: false },
        value: (plot, value) => (value == null ? "" : precise.format(value)),
      })),
    ],
  };
}

const resizes = new ResizeObserver((entries) =>
  requestAnimationFrame(() => entries.forEach(({ target }) => plots.get(target)?.setSize(size(target)))),
);

export function drawCharts() {
  for (const [element, plot] of plots) {
    if (element.isConnected) continue;
    resizes.unobserve(element);
    plots.delete(element);
    plot.destroy();
  }
  for (const element of document.querySelectorAll("[data-chart]")) {
    const { times, lines } = JSON.parse(element.dataset.chart);
    const data = [times, ...lines.map((line) => line.values)];
    if (plots.has(element)) {
      plots.get(element).setData(data);
    } else {
      plots.set(element, new uPlot(options(element, lines), data, element));
      resizes.observe(element);
    }
  }
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plots.forEach((plot) => plot.redraw()));
