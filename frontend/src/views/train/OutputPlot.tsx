import { computed, useComputed } from "@preact/signals";
import { useCallback } from "preact/hooks";
import type { Context } from "../../draw/bitmap";
import { decimal } from "../../draw/format";
import { drawAxes, drawPoints, inputNames, Plot } from "../../draw/plot";
import { drawCurves, drawMap } from "../../draw/surface";
import { frame, scene, spec } from "../../state/network";
import { enlarged, enlargedValues, prediction, shownOutput, spot } from "../../state/pointer";
import { palette } from "../../state/theme";
import { ARROWS } from "../controls/arrows";
import { Canvas } from "../controls/Canvas";
import { Tip } from "../controls/Floating";
import { useSize } from "../controls/useSize";
import { DecisionLine } from "./DecisionLine";
import { neuronName } from "./partText";

const STEPS_ACROSS = 24;
const isRegression = computed(() => spec.value.data.task === "regression");
const isOutput = (layer: number) => layer === scene.value.columns.length - 1;

/** The enlarged neuron's values, and the value at which its colour is neutral and full. */
const neuronView = computed(() => {
  const neuron = enlarged.value;
  const loaded = enlargedValues.value;
  if (!neuron || !loaded) return null;
  const { layer, unit } = loaded.question;
  const before = scene.value.columns.slice(0, layer).flatMap((column) => column.names).length;
  const centre = isOutput(layer) ? scene.value.output_centre : 0;
  return { values: loaded.answer, layer, centre, scale: frame.value.scales.at(before + unit) };
});

/** The output whose targets mark the points. */
const markedOutput = computed(() => {
  const neuron = enlarged.value;
  return neuron && isOutput(neuron.layer) ? neuron.unit : shownOutput.value;
});

function drawAnswer(context: Context, plot: Plot): void {
  const { surface, winner, curves } = frame.value;
  const neuron = neuronView.value;
  const colours = palette.value;
  if (curves) drawCurves(context, plot, neuron?.values ?? curves, colours);
  else if (neuron) {
    const { values, layer, centre, scale } = neuron;
    const withBoundary = isOutput(layer) && !isRegression.value;
    const map = values.map((value) => ((value - centre) / scale) * 127);
    drawMap(context, plot, map, undefined, withBoundary, colours);
  } else if (surface) {
    const map = surface.map((root) => (root * Math.abs(root)) / 127);
    drawMap(context, plot, map, winner, !isRegression.value, colours);
  }
}

function Prediction() {
  if (!prediction.value) return null;
  const { question, answer } = prediction.value;
  const { columns, picks_one_class } = scene.value;
  const label = answer.labels?.[0];
  const unit = picks_one_class ? Number(label) : shownOutput.value;
  const name = picks_one_class ? "output" : neuronName(scene.value, columns.length - 1, unit);
  const verdict = Array.isArray(label) ? label[unit] : label;
  return (
    <>
      {question.map((value, index) => `x${"₁₂"[index]} = ${decimal(value, 2)}`).join(", ")}
      <b>
        {name} {decimal(answer.outputs[0]?.[unit] ?? 0)}
        {verdict !== undefined && `, class ${verdict}`}
      </b>
    </>
  );
}

function Spot({ plot, within }: { plot: Plot; within: HTMLElement | null }) {
  if (!spot.value || !within) return null;
  const [across = 0, up] = spot.value;
  const height = up ?? prediction.value?.answer.outputs[0]?.[shownOutput.value];
  if (height === undefined) return null;
  const { box } = plot;
  const x = plot.toX(across);
  const y = Math.max(box.y, Math.min(box.y + box.height, plot.toY(height)));
  const { left, top } = within.getBoundingClientRect();
  const anchor = { getBoundingClientRect: () => new DOMRect(left + x, top + y - 8, 0, 16) };
  return (
    <>
      <div class="spot" style={{ left: `${x}px`, top: `${y}px` }} />
      {prediction.value && (
        <Tip class="value-tip" anchor={anchor} placement="top">
          <Prediction />
        </Tip>
      )}
    </>
  );
}

export function OutputPlot() {
  const [ref, size] = useSize();
  // A hidden neuron's curve need not lie among the targets, so the axis grows to hold it.
  const reach = useComputed(() => {
    const neuron = scene.value.inputs === 1 ? neuronView.value : null;
    return neuron && !isOutput(neuron.layer) ? Math.ceil(neuron.scale) : 0;
  });
  const plot = useComputed(() => {
    return Plot.ofData(scene.value, size.value, reach.value ? [-reach.value, reach.value] : []);
  });
  const drawBehind = useCallback((context: Context) => drawAnswer(context, plot.value), [plot]);
  const drawData = useCallback(
    (context: Context) => {
      const [data, colours] = [scene.value, palette.value];
      drawAxes(context, plot.value, inputNames(data), colours);
      drawPoints(context, plot.value, data, isRegression.value, markedOutput.value, colours);
    },
    [plot],
  );

  const pointAt = (x: number, y: number) =>
    plot.value.valuesAt(x, y)?.slice(0, scene.value.axes.length) ?? null;

  function point({ offsetX, offsetY, target }: PointerEvent) {
    spot.value = target === ref.current ? pointAt(offsetX, offsetY) : null;
  }

  function press(event: KeyboardEvent) {
    const [across, down] = ARROWS[event.key] ?? [];
    if (across === undefined || down === undefined) return;
    event.preventDefault();
    const { box, toX, toY } = plot.value;
    const [x1, x2] = spot.value ?? [];
    const step = spot.value ? box.width / STEPS_ACROSS : 0;
    const x = (x1 === undefined ? box.x + box.width / 2 : toX(x1)) + across * step;
    const y = (x2 === undefined ? box.y + box.height / 2 : toY(x2)) + down * step;
    spot.value = pointAt(x, y) ?? spot.value;
  }

  function leave() {
    spot.value = null;
  }

  return (
    <div
      class="plot"
      ref={ref}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move a spot over it
      tabIndex={0}
      aria-label="The network's answers over the data. The arrow keys show the prediction at a spot."
      onPointerMove={point}
      onPointerDown={point}
      onPointerLeave={(event) => event.pointerType !== "touch" && leave()}
      onBlur={leave}
      onKeyDown={press}
    >
      <Canvas {...size.value} draw={drawBehind} />
      <Canvas {...size.value} draw={drawData} />
      <DecisionLine plot={plot.value} />
      <Spot plot={plot.value} within={ref.current} />
    </div>
  );
}
