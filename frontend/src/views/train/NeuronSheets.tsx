// A neuron's sum and its activation, side by side in 3D, with sliders for its numbers.
import { useSignal } from "@preact/signals";
import { max } from "d3-array";
import type { Numbers } from "../../api/messages";
import { isWide } from "../../draw/diagramLayout";
import { shortened } from "../../draw/format";
import { signedColour } from "../../draw/palette";
import { around, inputNames, markOf, type Range } from "../../draw/plot";
import type { Space } from "../../draw/space";
import { sheetNeuron, sheets } from "../../state/geometry";
import { frame, scene, spec } from "../../state/network";
import { type NeuronPlace, pinned } from "../../state/pointer";
import { palette } from "../../state/theme";
import { SelectField } from "../controls/Fields";
import { FIRST_ANGLES, Orbit } from "../controls/Orbit";
import { useWhileShown } from "../controls/useWhileShown";
import { ValueWithSlider } from "./ParameterEditor";
import { capitalized, neuronName } from "./partText";

function spaceOf(name: string, heights: Numbers, withTargetsOf: number | null): Space {
  const data = scene.value;
  const [across = [0, 1], away = [0, 1]] = data.axes;
  const values = Array.from(heights.values);
  // The height grows in doublings, so that a slider visibly moves the sheet and not the axis.
  const reach = 2 ** Math.max(0, Math.ceil(Math.log2(max(values, Math.abs) ?? 1)));
  let [range, centre, scale]: [Range, number, number] = [[-reach, reach], 0, reach];
  let points: Space["points"];
  if (withTargetsOf !== null) {
    const targets = data.targets.column(withTargetsOf);
    const shaded = spec.value.data.task === "regression";
    [range, centre, scale] = [
      around([...targets, ...values], 0),
      data.output_centre,
      data.output_scale,
    ];
    points = targets.map((target, row) => ({
      at: [...data.points.row(row), target],
      mark: markOf(data, row, withTargetsOf, shaded, palette.value),
    }));
  }
  const strength = points ? 70 : 127;
  const colour = (height: number) =>
    signedColour(palette.value, (strength * (height - centre)) / scale);
  return {
    ranges: [across, away, range],
    names: [...inputNames(data).map((each) => shortened(each, 14)), name],
    sheet: { heights, colour },
    points,
  };
}

function Sheets() {
  const angles = useSignal(FIRST_ANGLES);
  const loaded = sheets.result.value;
  if (!loaded) return <p class="note sheets">{sheets.failure.value}</p>;
  const { layer, unit } = loaded.question;
  const [z, a] = loaded.answer;
  const isOutput = layer === scene.value.columns.length - 1;
  return (
    <div class="sheets">
      <h3>
        The weighted sum z
        {layer === 1 && spec.value.data.features?.join() === "x1,x2" ? ": a plane" : ""}
      </h3>
      <h3>
        a = {spec.value.layers[layer - 1]?.activation}(z)
        {isOutput &&
          (scene.value.outcomes.length && !scene.value.class_names.length
            ? ", unscaled"
            : ", and the data")}
      </h3>
      <Orbit label="The weighted sum in 3D" space={spaceOf("z", z, null)} angles={angles} />
      <Orbit
        label="The activation in 3D"
        space={spaceOf("a", a, isOutput ? unit : null)}
        angles={angles}
      />
    </div>
  );
}

function Sliders({ layer, unit }: NeuronPlace) {
  const [below, own] = scene.value.columns.slice(layer - 1, layer + 1);
  const [weights, biases] = [frame.value[`weights${layer}`], frame.value[`biases${layer}`]];
  if (!below || !own || !weights || !biases) return null;
  const sources = isWide(below) || !own.sampled.includes(unit) ? [] : below.names;
  return (
    <div class="sliders" key={`${layer}.${unit}`}>
      {sources.map((name, source) => (
        <div key={name}>
          <ValueWithSlider
            label={layer === 1 ? `From ${name}` : `From ${source + 1}`}
            address={{ layer, unit, source }}
            value={weights.at(source, own.sampled.indexOf(unit))}
          />
        </div>
      ))}
      {own.has_biases && (
        <div>
          <ValueWithSlider label="Bias" address={{ layer, unit }} value={biases.at(unit)} />
        </div>
      )}
    </div>
  );
}

export function NeuronSheets() {
  const { columns } = scene.value;
  const neuron = pinned.value ?? { layer: columns.length - 1, unit: 0 };
  useWhileShown(sheetNeuron, neuron);
  const choices = columns.flatMap(({ names }, layer) =>
    layer === 0
      ? []
      : names.map((_, unit) => ({
          name: `${layer}.${unit}`,
          label: capitalized(neuronName(scene.value, layer, unit)),
        })),
  );
  return (
    <>
      <SelectField
        label="Neuron"
        help="The neuron to show. Clicking one in the diagram picks it too."
        value={`${neuron.layer}.${neuron.unit}`}
        choices={choices}
        onChange={(name) => {
          const [layer = 1, unit = 0] = name.split(".").map(Number);
          pinned.value = { layer, unit };
        }}
      />
      <Sheets />
      <Sliders {...neuron} />
    </>
  );
}
