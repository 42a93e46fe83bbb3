// The large picture's frame: its axes, and the data on top of whatever the network draws.
import { extent, ticks } from "d3-array";
import type { Scene } from "../api/messages";
import type { Box, Context } from "./bitmap";
import { tick } from "./format";
import { traceMarker } from "./markers";
import { type Palette, signedColour } from "./palette";

type Range = readonly [number, number];
const MARGIN = { left: 40, right: 4, top: 4, bottom: 32 };

export class Plot {
  readonly box: Box;
  readonly xRange: Range;
  readonly yRange: Range;

  /** With one input, the vertical axis shows the targets and reaches to `alsoShow` as well. */
  constructor(scene: Scene, width: number, height: number, alsoShow: number[] = []) {
    const [across = [0, 1], up] = scene.axes;
    let wide = Math.max(1, width - MARGIN.left - MARGIN.right);
    let tall = Math.max(1, height - MARGIN.top - MARGIN.bottom);
    if (up) wide = tall = Math.min(wide, tall);
    const x = Math.round((width - wide + MARGIN.left - MARGIN.right) / 2);
    this.box = { x, y: MARGIN.top, width: wide, height: tall };
    this.xRange = across;
    const [low = 0, high = 0] = extent([...Array.from(scene.targets.values), ...alsoShow]);
    const margin = 0.2 * (high - low) || 1;
    this.yRange = up ?? [low - margin, high + margin];
  }

  toX = (value: number) => this.box.x + this.box.width * share(value, this.xRange);
  toY = (value: number) => this.box.y + this.box.height * (1 - share(value, this.yRange));

  /** The values at a pixel, or null outside the plot. */
  valuesAt(x: number, y: number): [number, number] | null {
    const across = (x - this.box.x) / this.box.width;
    const up = 1 - (y - this.box.y) / this.box.height;
    if (Math.min(across, up) < 0 || Math.max(across, up) > 1) return null;
    return [between(across, this.xRange), between(up, this.yRange)];
  }
}

const share = (value: number, [low, high]: Range) => (value - low) / (high - low);
const between = (part: number, [low, high]: Range) => low + part * (high - low);

export function drawAxes(context: Context, plot: Plot, yName: string, palette: Palette): void {
  const { x, y, width, height } = plot.box;
  context.strokeStyle = palette.line;
  context.strokeRect(x - 0.5, y - 0.5, width + 1, height + 1);
  context.fillStyle = palette.muted;
  context.font = `12px ${palette.font}`;
  context.textBaseline = "middle";
  context.textAlign = "right";
  for (const value of ticks(...plot.yRange, 4)) {
    context.fillText(tick(value), x - 5, Math.max(y + 4, plot.toY(value)), x - 6);
  }
  context.textAlign = "center";
  for (const value of ticks(...plot.xRange, 4)) {
    const half = context.measureText(tick(value)).width / 2;
    context.fillText(tick(value), Math.min(plot.toX(value), x + width + 4 - half), y + height + 11);
  }
  context.fillStyle = palette.ink;
  context.font = "italic 15px serif";
  context.fillText("x₁", x + width / 2, y + height + 24);
  context.save();
  context.translate(x - 33, y + height / 2);
  context.rotate(-Math.PI / 2);
  context.fillText(yName, 0, 0);
  context.restore();
}

/** Draw the rows, marked by their target for one output. Test rows are hollow. */
export function drawPoints(
  context: Context,
  plot: Plot,
  scene: Scene,
  isRegression: boolean,
  output: number,
  palette: Palette,
): void {
  const { points, targets, classes, is_test } = scene;
  const size = Math.max(2.4, plot.box.width / (points.rows > 700 ? 150 : 115));
  const radius = points.rows <= 16 ? 2.4 * size : size;
  const shaded = isRegression && scene.inputs > 1;
  const marks = Array.from({ length: points.rows }, (_, row) => {
    const target = targets.at(row, output);
    const label = classes?.at(row) ?? Number(target > scene.output_centre);
    const colour = shaded
      ? signedColour(palette, (127 * target) / scene.output_scale)
      : (palette.classes[label % palette.classes.length] ?? palette.ink);
    const x = plot.toX(points.at(row, 0));
    const y = plot.toY(scene.inputs > 1 ? points.at(row, 1) : target);
    return { label, colour, x, y, hollow: is_test.at(row) === 1 };
  });

  // Rims go under all the points, or in a dense row each would cover its neighbour.
  context.fillStyle = shaded ? palette.muted : palette.panel;
  for (const { label, x, y } of marks) {
    traceMarker(context, label, x, y, radius + 0.9);
    context.fill();
  }
  context.lineWidth = 1.4;
  for (const { label, colour, x, y, hollow } of marks) {
    traceMarker(context, label, x, y, hollow ? radius - 0.2 : radius);
    context.fillStyle = hollow ? palette.panel : colour;
    context.strokeStyle = colour;
    context.fill();
    if (hollow) context.stroke();
  }
}
