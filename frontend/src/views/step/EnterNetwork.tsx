import { signal } from "@preact/signals";
import { transpose } from "d3-array";
import { useEffect, useState } from "preact/hooks";
import { answer, client, type Schemas } from "../../api/client";
import { readMatrix } from "../../draw/typedMatrix";
import { createFrom } from "../../state/navigation";
import { catalog, report } from "../../state/network";
import { notation } from "../../state/notation";
import { Button } from "../controls/Button";
import { NumberField, SelectField } from "../controls/Fields";
import { MatrixField } from "./MatrixField";

const EMPTY_LAYER = { weights: "", biases: "", activation: "sigmoid" };

// Kept outside the popup, so that closing it to look something up loses no typing.
const form = signal({
  inputs: "",
  targets: "",
  layers: [EMPTY_LAYER, EMPTY_LAYER],
  loss: "half_squared",
  rate: 0.5,
});

function edit(change: Partial<typeof form.value>) {
  form.value = { ...form.value, ...change };
}

function typedSpec(): Schemas["SpecRequest"] {
  const { inputs, targets, layers, loss, rate } = form.value;
  const asRows = (text: string, what: string) =>
    notation.value.columns ? transpose(readMatrix(text, what)) : readMatrix(text, what);
  const rows = readMatrix(inputs, "Inputs");
  return {
    name: "Typed network",
    data: { inputs: rows, targets: readMatrix(targets, "Targets") },
    layers: layers.map(({ weights: typed, biases, activation }, index) => {
      const weights = asRows(typed, `Layer ${index + 1} weights`);
      const layer = { units: weights[0]?.length, activation, weights };
      if (!biases.trim()) return { ...layer, bias: "none" };
      return { ...layer, biases: readMatrix(biases, `Layer ${index + 1} biases`).flat() };
    }),
    training: {
      loss,
      optimizer: "sgd",
      learning_rate: rate,
      batch_size: rows.length,
      shuffle: false,
    },
  };
}

function Examples({ close }: { close(): void }) {
  const [examples, setExamples] = useState<Schemas["WorkedExample"][]>([]);
  useEffect(() => void answer(client.GET("/api/examples")).then(setExamples, report), []);
  return (
    <ul class="examples">
      {examples.map(({ name, source, spec }) => (
        <li key={name}>
          <Button
            class="quiet"
            help="Open this published calculation as a new network."
            onClick={() => createFrom({ ...spec, name }).then(close, report)}
          >
            {name}
          </Button>
          <a href={source} target="_blank" rel="noreferrer" aria-description="Read the original.">
            source
          </a>
        </li>
      ))}
    </ul>
  );
}

export function EnterNetwork({ close }: { close(): void }) {
  const { inputs, targets, layers, loss, rate } = form.value;
  const shape = notation.value.columns
    ? "W·x: one line for each neuron, with a number for each input."
    : "X·W: one line for each input, with a number for each neuron.";
  const openTyped = async () => createFrom(typedSpec());
  return (
    <div class="form enter-network">
      <h3>Published examples</h3>
      <Examples close={close} />
      <h3>Your own numbers</h3>
      <p class="note">Weights follow the notation {shape} The last layer is the output.</p>
      <div class="row">
        <MatrixField
          label="Inputs"
          help="One line for each sample."
          value={inputs}
          onChange={(to) => edit({ inputs: to })}
        />
        <MatrixField
          label="Targets"
          help="One line for each sample."
          value={targets}
          onChange={(to) => edit({ targets: to })}
        />
      </div>
      {layers.map((layer, index) => {
        const change = (to: Partial<typeof layer>) =>
          edit({ layers: layers.with(index, { ...layer, ...to }) });
        return (
          <div class="row" key={index}>
            <MatrixField
              label={`Layer ${index + 1} weights`}
              help={shape}
              value={layer.weights}
              onChange={(weights) => change({ weights })}
            />
            <MatrixField
              label={`Layer ${index + 1} biases`}
              help="One for each neuron. Leave it empty for a layer without biases."
              value={layer.biases}
              onChange={(biases) => change({ biases })}
            />
            <SelectField
              label={`Activation ${index + 1}`}
              help="What this layer does with its sums."
              value={layer.activation}
              choices={catalog.value.activations}
              onChange={(activation) => change({ activation })}
            />
          </div>
        );
      })}
      <div class="row">
        <Button
          help="Add a layer at the end."
          onClick={() => edit({ layers: [...layers, EMPTY_LAYER] })}
        >
          Add a layer
        </Button>
        <Button
          help="Remove the last layer."
          spent={layers.length === 1}
          onClick={() => edit({ layers: layers.slice(0, Math.max(1, layers.length - 1)) })}
        >
          Remove one
        </Button>
        <SelectField
          label="Loss"
          help="The measure of error."
          value={loss}
          choices={catalog.value.losses}
          onChange={(to) => edit({ loss: to })}
        />
        <NumberField
          label="Rate"
          help="The learning rate of plain gradient descent."
          {...{ value: rate, min: 0, step: 0.1 }}
          onChange={(to) => edit({ rate: to })}
        />
      </div>
      <Button
        class="primary"
        help="Open these numbers as a new network."
        onClick={() => openTyped().then(close, report)}
      >
        Open it
      </Button>
    </div>
  );
}
