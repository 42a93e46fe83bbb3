import { scene, spec } from "../../state/network";
import { enlarged, shownOutput } from "../../state/pointer";
import { Select } from "../controls/Fields";
import { OutputPlot } from "./OutputPlot";
import { capitalized, neuronName } from "./partText";
import { TruthTable } from "./TruthTable";

function Title() {
  const neuron = enlarged.value;
  const name = neuron && neuronName(scene.value, neuron.layer, neuron.unit);
  return <h2>{name ? capitalized(name) : "Output"}</h2>;
}

function Key() {
  const { inputs } = scene.value;
  if (inputs > 2) return <span class="note">A slice, with the other inputs at their means</span>;
  if (spec.value.data.test_fraction === 0) return null;
  return <span class="note">● train&ensp;○ test</span>;
}

export function OutputPanel() {
  const { columns, picks_one_class, table } = scene.value;
  const outputs = columns.at(-1)?.names ?? [];
  return (
    <section class="panel output" aria-label="Output">
      <div class="row">
        <Title />
        <Key />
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
      <OutputPlot />
      {table.length > 0 && <TruthTable />}
    </section>
  );
}
