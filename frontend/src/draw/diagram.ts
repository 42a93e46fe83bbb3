// The parts of the network diagram that change with every picture.

import { max, quantile } from "d3-array";
import type { Frame, Numbers } from "../api/messages";
import { type Box, bitmap, type Context, stretchGrid, traceCurve } from "./bitmap";
import type { DiagramLayout, Neuron, Part, Weight } from "./diagramLayout";
import { type Palette, signedPixel } from "./palette";
import { scale } from "./scale";

const paths = new WeakMap<Weight, Path2D>();

export const weightOf = (frame: Frame, { layer, source, unit }: Weight) =>
  frame[`weights${layer}`]?.at(source, unit) ?? 0;

export const biasOf = (frame: Frame, { layer, unit }: Part) =>
  frame[`biases${layer}`]?.at(unit) ?? 0;

export const thickestWeight = ({ parts }: DiagramLayout) =>
  Math.min(
    7 * scale.line,
    (parts.find(({ kind }) => kind === "neuron")?.box.width ?? 0) / 10 + scale.line ** 2 / 2,
  );

export function weightLook(value: number, thickest: number, palette: Palette) {
  const thinnest = scale.line ** 2 / 2;
  const strength = Math.tanh(Math.abs(value) / 2.5);
  return {
    width: thinnest + strength * (thickest - thinnest),
    opacity: 0.4 + 0.5 * strength,
    dash: value < 0 ? [7 * scale.line, 3 * scale.line] : [],
    colour: value < 0 ? palette.negative : value > 0 ? palette.positive : palette.muted,
  };
}

export function drawDiagram(
  context: Context,
  layout: DiagramLayout,
  frame: Frame,
  pointed: Part | null,
  palette: Palette,
): void {
  const weights = layout.parts.filter((part) => part.kind === "weight");
  const thickest = thickestWeight(layout);
  const isLit = (weight: Weight) =>
    pointed?.kind === "neuron"
      ? weight.layer === pointed.layer && weight.unit === pointed.unit
      : weight.id === pointed?.id;

  for (const weight of [...weights.filter((each) => !isLit(each)), ...weights.filter(isLit)]) {
    drawWeight(context, weight, weightOf(frame, weight), thickest, isLit(weight), palette);
  }
  context.globalAlpha = 1;
  context.setLineDash([]);
  drawMaps(context, layout, frame, palette);
}

/** Draw the neurons' maps, and the heat maps of wide layers. */
export function drawMaps(
  context: Context,
  { parts }: DiagramLayout,
  frame: Frame,
  palette: Palette,
): void {
  const neurons = parts.filter((part) => part.kind === "neuron");
  for (const { kind, layer, box } of parts) {
    const matrix = kind === "matrix" && frame[`weights${layer}`];
    if (matrix) drawHeatMap(context, matrix, box, palette);
  }
  drawNeurons(context, neurons, frame.maps, palette);
}

function drawWeight(
  context: Context,
  weight: Weight,
  value: number,
  thickest: number,
  lit: boolean,
  palette: Palette,
): void {
  const path = paths.get(weight) ?? new Path2D(weight.path);
  paths.set(weight, path);
  const { width, opacity, dash, colour } = weightLook(value, thickest, palette);
  if (lit) {
    context.globalAlpha = 1;
    context.setLineDash([]);
    context.strokeStyle = palette.pointer;
    context.lineWidth = width + thickest;
    context.stroke(path);
  }
  context.globalAlpha = lit ? 1 : opacity;
  context.setLineDash(dash);
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(path);
}

export function drawHeatMap(context: Context, weights: Numbers, box: Box, palette: Palette): void {
  const values = Array.from(weights.values);
  // A few large weights must not wash out all the others.
  const full = quantile(values, 0.95, Math.abs) || max(values, Math.abs) || 1;
  const pixel = (index: number) => signedPixel(palette, ((values[index] ?? 0) / full) * 127);
  context.imageSmoothingEnabled = false;
  const { x, y, width, height } = box;
  context.drawImage(bitmap(weights.columns, weights.rows, pixel), x, y, width, height);
  context.imageSmoothingEnabled = true;
}

function drawNeurons(context: Context, neurons: Neuron[], maps: Numbers, palette: Palette): void {
  const rows = maps.rows / neurons.length;
  if (rows === 1) {
    for (const { box, map } of neurons) drawSmallCurve(context, maps.row(map), box, palette);
    return;
  }
  const atlas = bitmap(maps.columns, maps.rows, (index) =>
    signedPixel(palette, maps.values[index] ?? 0),
  );
  for (const { box, map } of neurons) stretchGrid(context, atlas, box, map * rows, rows);
}

function drawSmallCurve(context: Context, values: number[], box: Box, palette: Palette): void {
  const zero = box.y + box.height / 2;
  const toY = (value: number) => zero - (value / 127) * box.height * 0.42;
  context.fillStyle = palette.panel;
  context.fillRect(box.x, box.y, box.width, box.height);
  for (const [colour, side] of [
    [palette.positive, Math.max],
    [palette.negative, Math.min],
  ] as const) {
    traceCurve(context, values, box, (value) => toY(side(value, 0)));
    context.lineTo(box.x + box.width, zero);
    context.lineTo(box.x, zero);
    context.fillStyle = `${colour}99`;
    context.fill();
  }
  traceCurve(context, values, box, toY);
  context.strokeStyle = palette.ink;
  context.lineWidth = 1.5;
  context.stroke();
}
