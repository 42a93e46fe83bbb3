// A training and a test line over the epochs.
import UPlot from "uplot";
import { tick } from "./format";
import type { Palette } from "./palette";

export type Measure = "loss" | "accuracy" | "r2";

// The loss axis starts at zero, so a flat loss looks flat. Its top is one that uPlot can label.
const RANGES: Record<Measure, (low: number, high: number) => [number, number]> = {
  loss: (_, high) => [0, Math.min(1e12, Math.max(1e-9, 1.05 * high || 1))],
  accuracy: () => [0, 1],
  r2: (low) => [Math.max(-1, Math.min(0, low)), 1],
};

interface Options {
  measure: Measure;
  palette: Palette;
  /** The epoch to mark, after a rewind. */
  marked(): number | null;
  onPoint(index: number | null): void;
}

export function createChart(within: HTMLElement, options: Options): UPlot {
  const { measure, palette, marked, onPoint } = options;
  const font = `11px ${palette.font}`;
  const axis = { stroke: palette.muted, font, ticks: { show: false }, gap: 3 };
  const line = { width: 2, points: { show: (chart: UPlot) => chart.data[0].length < 2 } };
  const label = measure === "accuracy" ? (value: number) => `${Math.round(value * 100)}%` : tick;

  function drawMark(chart: UPlot) {
    const epoch = marked();
    if (epoch === null) return;
    chart.ctx.fillStyle = palette.muted;
    chart.ctx.fillRect(chart.valToPos(epoch, "x", true), chart.bbox.top, 2, chart.bbox.height);
  }

  return new UPlot(
    {
      width: within.clientWidth,
      height: within.clientHeight,
      padding: [8, 12, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      scales: {
        x: { time: false, range: (_, __, last) => [0, Math.max(5, last)] },
        y: { range: (_, low, high) => RANGES[measure](low, high) },
      },
      axes: [
        {
          ...axis,
          size: 18,
          label: "epoch",
          labelSize: 13,
          labelFont: font,
          grid: { show: false },
          values: (_, values) => values.map((epoch) => (epoch < 1e4 ? epoch : `${epoch / 1e3}k`)),
        },
        {
          ...axis,
          size: 42,
          gap: 6,
          space: 22,
          grid: { stroke: palette.line, width: 1 },
          values: (_, values) => values.map(label),
        },
      ],
      series: [
        {},
        { ...line, stroke: palette.ink },
        { ...line, stroke: palette.test, dash: [5, 3] },
      ],
      hooks: { draw: [drawMark], setCursor: [(chart) => onPoint(chart.cursor.idx ?? null)] },
    },
    [[], [], []],
    within,
  );
}
