// With more than two inputs, the map runs over two of them and holds the others.
import { useState } from "preact/hooks";
import type { Schemas } from "../../api/client";
import { amount } from "../../draw/format";
import { chooseSlice } from "../../state/actions";
import { canEdit, scene } from "../../state/network";
import { Button } from "../controls/Button";
import { Select, SelectField } from "../controls/Fields";
import { Menu } from "../controls/Floating";

function Held({ field: { name, levels, range, held } }: { field: Schemas["Input"] }) {
  const [dragged, setDragged] = useState<number | null>(null);
  const hold = (value: unknown) => chooseSlice({ held: { [name]: value } }, name);
  const help = `The value of ${name} all over the map.`;
  if (levels.length) {
    const choices = levels.map((level) => ({ name: level, label: level }));
    return (
      <SelectField label={name} value={levels[held] ?? ""} {...{ help, choices }} onChange={hold} />
    );
  }
  const [min = 0, max = 1] = range;
  return (
    <label class="field">
      <span>{name}</span>
      <input
        type="range"
        aria-label={name}
        aria-description={help}
        {...{ min, max, step: (max - min) / 100 }}
        value={dragged ?? held}
        onInput={async ({ currentTarget: { valueAsNumber } }) => {
          setDragged(valueAsNumber);
          await hold(valueAsNumber);
          setDragged((newest) => (newest === valueAsNumber ? null : newest));
        }}
      />
      <b>{amount(dragged ?? held)}</b>
    </label>
  );
}

function Others() {
  const { fields, along } = scene.value;
  const typical = Object.fromEntries(fields.map(({ name }) => [name, null]));
  return (
    <fieldset class="held" disabled={!canEdit.value}>
      <h3>The map holds these at</h3>
      {fields.map(
        (field, index) => !along.includes(index) && <Held key={field.name} field={field} />,
      )}
      <Button
        help="Return to the training rows' means and most common categories."
        onClick={() => chooseSlice({ held: typical })}
      >
        Typical values
      </Button>
    </fieldset>
  );
}

export function SliceControls() {
  const { fields, along, inputs } = scene.value;
  const choices = fields.map(({ name }) => ({ name, label: name }));
  const others = `${inputs - 2} other input${inputs > 3 ? "s" : ""}`;
  if (fields.length === 0) return <p class="note">A slice, with {others} at their means</p>;
  return (
    <div class="slice-controls">
      {(["x", "y"] as const).map((axis, index) => (
        <Select
          key={axis}
          label={index ? "Input upward" : "Input across"}
          help={`The input that runs ${index ? "up" : "across"} the map.`}
          value={fields[along[index] ?? 0]?.name ?? ""}
          choices={choices}
          disabled={!canEdit.value}
          onChange={(name) => chooseSlice({ [axis]: name })}
        />
      ))}
      <p class="note">A slice, so a point may lie on another colour and still be right.</p>
      <Menu
        label={`Held inputs: ${others}`}
        face={others}
        placement="left-end"
        anchorTo=".output"
        help="Move the inputs that the map holds still."
      >
        {() => <Others />}
      </Menu>
    </div>
  );
}
