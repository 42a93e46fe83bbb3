// What the user can say about a file that was refused, or not read as it was meant.
import type { ReadOptions } from "../../state/tables";
import { SelectField, TextInput } from "../controls/Fields";

interface Props {
  options: ReadOptions;
  open: boolean;
  change(options: ReadOptions): unknown;
}

const choices = (labels: Record<string, string>) =>
  Object.entries({ "": "Find out", ...labels }).map(([name, label]) => ({ name, label }));
const listOf = (typed: string) =>
  typed
    .split(";")
    .map((each) => each.trim())
    .filter(Boolean);

export function ReadingOptions({ options, open, change }: Props) {
  const set = (option: keyof ReadOptions, value: unknown) =>
    change({ ...options, [option]: value === "" ? undefined : value });
  const text = (option: "sheet" | "encoding" | "missing" | "categories", help: string) => {
    const label = option.charAt(0).toUpperCase() + option.slice(1);
    const isList = option === "missing" || option === "categories";
    return (
      // biome-ignore lint/a11y/noLabelWithoutControl: TextInput renders the input
      <label class="field">
        <span>{label}</span>
        <TextInput
          {...{ label, help }}
          value={[options[option] ?? []].flat().join("; ")}
          onChange={(typed) => set(option, isList ? listOf(typed) : typed.trim())}
        />
      </label>
    );
  };
  return (
    <details class="reading-options" open={open}>
      <summary>Options for reading the file</summary>
      <div>
        <SelectField
          label="Header"
          help="Whether the first row names the columns."
          value={String(options.header ?? "")}
          choices={choices({ true: "First row", false: "None" })}
          onChange={(name) => set("header", name && name === "true")}
        />
        <SelectField
          label="Decimal"
          help="The mark before the decimals."
          value={options.decimal ?? ""}
          choices={choices({ point: "Point: 1.5", comma: "Comma: 1,5" })}
          onChange={(name) => set("decimal", name)}
        />
        <SelectField
          label="Separator"
          help="What stands between the cells of a row."
          value={options.separator ?? ""}
          choices={choices({ comma: ",", semicolon: ";", tab: "Tab", bar: "|", space: "Spaces" })}
          onChange={(name) => set("separator", name)}
        />
        {text("missing", "More words for a missing cell, with ; between them, such as -999.")}
        {text("categories", "Columns to read as categories, with ; between their names.")}
        {text("sheet", "The name of the workbook's sheet to read.")}
        {text("encoding", "The text's encoding, such as cp1250.")}
      </div>
    </details>
  );
}
