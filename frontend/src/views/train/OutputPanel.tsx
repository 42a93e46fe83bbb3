import { useState } from "preact/hooks";
import { scene, spec } from "../../state/network";
import { enlarged, pinned, shownOutput } from "../../state/pointer";
import { Button } from "../controls/Button";
import { Select } from "../controls/Fields";
import { later } from "../controls/later";
import { draggable } from "./DecisionLine";
import { OutputPlot } from "./OutputPlot";
import { capitalized, neuronName } from "./partText";
import { TruthTable } from "./TruthTable";

function Title() {
  const neuron = enlarged.value;
  const name = neuron && neuronName(scene.value, neuron.layer, neuron.unit);
  return <h2>{name ? capitalized(name) : "Output"}</h2>;
}

function Caption() {
  const { inputs } = scene.value;
  const neuron = draggable.value;
  if (neuron) return <>Drag the line of {neuronName(scene.value, 1, neuron.unit)}</>;
  if (inputs > 2) return <>A slice, with the other inputs at their means</>;
  return spec.value.data.test_fraction > 0 ? <>● train&ensp;○ test</> : null;
}

function MapView() {
  const { columns, picks_one_class, table } = scene.value;
  const outputs = columns.at(-1)?.names ?? [];
  return (
    <>
      <OutputPlot />
      <div class="row caption">
        <span class="note">
          <Caption />
        </span>
        {draggable.value && pinned.value && columns.length > 2 && (
          <Button class="quiet" help="Take this neuron's line off the map." onClick={unpin}>
            Hide
          </Button>
        )}
        {outputs.length > 1 && !picks_one_class && (
          <Select
            label="Output to show"
            help="The network has several outputs. Choose the one to draw."
            value={String(shownOutput.value)}
            choices={outputs.map((label, unit) => ({ name: String(unit), label }))}
            onChange={(unit) => {
              shownOutput.value = Number(unit);
            }}
          />
        )}
      </div>
      {table.length > 0 && <TruthTable />}
    </>
  );
}

function unpin() {
  pinned.value = null;
}

const VIEWS = [
  { name: "Map", help: "The network's answer at every spot.", inputs: 1, Shown: MapView },
  {
    name: "3D",
    help: "A neuron's sum and activation as surfaces over the inputs.",
    inputs: 2,
    Shown: later(async () => (await import("./NeuronSheets")).NeuronSheets),
  },
  {
    name: "Hidden space",
    help: "The data as a hidden layer sees it.",
    inputs: 1,
    Shown: later(async () => (await import("./HiddenSpace")).HiddenSpace),
  },
];

export function OutputPanel() {
  const [chosen, choose] = useState("Map");
  const views = VIEWS.filter(({ inputs }) => inputs <= scene.value.inputs);
  const { name, Shown = MapView } = views.find((view) => view.name === chosen) ?? { name: "Map" };
  return (
    <section class="panel output" aria-label="Output" data-view={name}>
      <div class="row">
        {name === "Map" ? <Title /> : <h2>Output</h2>}
        {views.map((view) => (
          <Button
            key={view.name}
            class="quiet view"
            help={view.help}
            pressed={view.name === name}
            onClick={() => choose(view.name)}
          >
            {view.name}
          </Button>
        ))}
      </div>
      <Shown />
    </section>
  );
}
