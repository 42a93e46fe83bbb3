// A form for a new row, answered as it is typed.
import { useState } from "preact/hooks";
import type { Schemas } from "../../api/client";
import { amount, parseNumber } from "../../draw/format";
import { scene } from "../../state/network";
import { type Cell, newRow, rowPrediction } from "../../state/results";
import { SelectField } from "../controls/Fields";
import { useWhileShown } from "../controls/useWhileShown";
import { Bars } from "./Bars";

type Input = Schemas["Input"];

const usual = ({ levels, held }: Input) => levels[held] ?? String(Number(held.toPrecision(4)));

function read({ name, levels }: Input, typed: string): Cell | Error {
  if (levels.length) return typed || null;
  if (!typed.trim() && scene.value.is_table) return null;
  if (/^\s*-?[1-9]\d{0,2},\d{3}\s*$/.test(typed)) {
    return new Error(
      `${name}: “${typed}” could be thousands or decimals. Write it without a comma.`,
    );
  }
  const number = parseNumber(typed, false);
  return Number.isFinite(number) ? number : new Error(`${name} needs a number, not “${typed}”.`);
}

function Answer() {
  const answer = rowPrediction.result.value?.answer;
  if (!answer) return <p class="note">{rowPrediction.failure.value}</p>;
  const { outcomes, columns } = scene.value;
  const [outputs = [], label] = [answer.outputs[0], answer.labels?.[0]];
  if (label === undefined || Array.isArray(label)) {
    return columns.at(-1)?.names.map((name, unit) => (
      <p class="answer-line" key={unit}>
        {name}: <b>{amount(outputs[unit] ?? 0)}</b>
      </p>
    ));
  }
  return (
    <>
      <p class="answer-line">
        {outcomes[0] ?? "Class"}: <b>{label}</b>
      </p>
      <Bars outputs={outputs} />
    </>
  );
}

export function PredictForm() {
  const { fields, is_table } = scene.value;
  const [typed, setTyped] = useState(new Map<string, string>());
  const textOf = (field: Input) => typed.get(field.name) ?? usual(field);
  const type = (field: Input, text: string) =>
    setTyped((old) => new Map(old).set(field.name, text));
  const cells = fields.map((field) => read(field, textOf(field)));
  const problem = cells.find((cell) => cell instanceof Error);
  useWhileShown(newRow, problem ? null : (cells as Cell[]));

  return (
    <>
      <div class="new-row">
        {fields.map((field) =>
          field.levels.length ? (
            <SelectField
              key={field.name}
              label={field.name}
              help="The new row's category."
              value={textOf(field)}
              choices={[...field.levels, ""].map((name) => ({ name, label: name || "(missing)" }))}
              onChange={(level) => type(field, level)}
            />
          ) : (
            <label class="field" key={field.name}>
              <span>{field.name}</span>
              <input
                type="text"
                inputMode="decimal"
                aria-description={`${field.name}, in its own units.${is_table ? " Empty means missing." : ""}`}
                value={textOf(field)}
                onInput={(event) => type(field, event.currentTarget.value)}
              />
            </label>
          ),
        )}
      </div>
      <output class="prediction" aria-label="Prediction" aria-live="off">
        {problem ? <p class="failure">{problem.message}</p> : <Answer />}
      </output>
    </>
  );
}
