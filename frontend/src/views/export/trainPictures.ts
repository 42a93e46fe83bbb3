// The Train screen's surface and charts as files.
import type { Context } from "../../draw/bitmap";
import { createChart, MEASURES, type Measure, TEST_DASH } from "../../draw/chart";
import { shortened } from "../../draw/format";
import { classColour } from "../../draw/palette";
import { drawMark, Plot } from "../../draw/plot";
import { scene } from "../../state/network";
import { palette } from "../../state/theme";
import { linesOf, score } from "../train/Charts";
import { drawAnswer, drawData } from "../train/OutputPlot";
import { chartsPng } from "./chartsPng";
import { drawPng } from "./files";

const PLOT = { width: 540, height: 532 };
const [MARGIN, LEGEND, LINE, MOST_CLASSES] = [12, 150, 20, 24];

function drawClasses(context: Context, names: string[]): void {
  const colours = palette.value;
  names.forEach((name, label) => {
    const y = 14 + LINE * label;
    const colour = classColour(colours, label);
    drawMark(context, { label, colour, hollow: false }, PLOT.width + 12, y, 4.5, colours);
    context.fillStyle = colours.ink;
    context.fillText(shortened(name, 20), PLOT.width + 24, y, LEGEND - 24);
  });
}

export function surfacePng(): Promise<Blob> {
  const { is_table, class_names, fields } = scene.value;
  const caption =
    fields.length > 2 && `A slice through 2 of ${fields.length} inputs. The others are held fixed.`;
  const names = is_table ? class_names.slice(0, MOST_CLASSES) : [];
  const plot = Plot.ofData(scene.value, PLOT);
  const width = PLOT.width + 2 * MARGIN + (names.length ? LEGEND : 0);
  const bottom = plot.box.height + 36;
  const height = bottom + (caption ? LINE : 0) + 2 * MARGIN;
  return drawPng({ width, height }, palette.value.panel, (context) => {
    context.translate(MARGIN, MARGIN);
    drawAnswer(context, plot);
    drawData(context, plot);
    context.font = `12px ${palette.value.font}`;
    Object.assign(context, { textAlign: "left", textBaseline: "middle" });
    drawClasses(context, names);
    context.fillStyle = palette.value.muted;
    if (caption) context.fillText(caption, plot.box.x, bottom + LINE / 2);
  });
}

export function historyPng(): Promise<Blob> {
  const colours = palette.value;
  const charts = (["loss", score.value] as Measure[]).map((measure) => {
    const lines = linesOf(measure);
    const legend = [{ label: "train", colour: colours.ink, dash: [] as number[] }];
    if (lines[2]?.some((value) => value !== null)) {
      legend.push({ label: "test", colour: colours.test, dash: TEST_DASH });
    }
    function create(within: HTMLElement, zoom: number) {
      const chart = createChart(within, { measure, palette: colours, zoom });
      chart.setData(lines);
      return chart;
    }
    return { title: MEASURES[measure].title, legend, create };
  });
  return chartsPng(charts, colours);
}
