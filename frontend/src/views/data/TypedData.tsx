// Data that is typed: a formula, or a few rows.
import { signal } from "@preact/signals";
import { range } from "d3-array";
import { readMatrix } from "../../draw/typedMatrix";
import { patchOrThrow } from "../../state/actions";
import { spec } from "../../state/network";
import { Button } from "../controls/Button";
import { SelectField } from "../controls/Fields";
import { useAttempt } from "../controls/useAttempt";
import { MatrixField } from "../step/MatrixField";

const FORMULAS = ["sin(x1) * x2", "x1^2 - x2^2", "abs(x) + sin(3*x)", "x2 > 3 * sin(x1)"];

// Kept outside the dialog, so that closing it loses no typing.
const formula = signal<string | null>(null);
const rows = signal({ text: "0 0  0\n0 1  1\n1 0  1\n1 1  0", targets: 1 });

export function FormulaForm({ close }: { close(): void }) {
  const { attempt, failure } = useAttempt();
  const text = formula.value ?? spec.value.data.formula ?? "";
  const type = (typed: string) => {
    formula.value = typed;
  };
  const use = () => attempt(() => patchOrThrow({ data: { formula: text } }).then(close));
  return (
    <div class="form">
      <label class="row formula">
        y =
        <input
          type="text"
          aria-label="Formula"
          spellcheck={false}
          value={text}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && text.trim() && use()}
        />
      </label>
      <p class="note">
        x1 and x2 run from −6 to 6. Without x2 it is a curve, and a comparison gives two classes.
      </p>
      <div class="row">
        {FORMULAS.map((each) => (
          <Button key={each} help="Put this example in the box." onClick={() => type(each)}>
            {each}
          </Button>
        ))}
      </div>
      {failure}
      <Button class="primary" help="Sample this function." disabled={!text.trim()} onClick={use}>
        Learn this function
      </Button>
    </div>
  );
}

export function RowsForm({ close }: { close(): void }) {
  const { attempt, failure } = useAttempt();
  const { text, targets } = rows.value;
  const edit = (change: Partial<typeof rows.value>) => {
    rows.value = { ...rows.value, ...change };
  };
  const blankTable = (inputs: number) =>
    range(2 ** inputs)
      .map(
        (row) => `${[...row.toString(2).padStart(inputs, "0")].join(" ")} ${" 0".repeat(targets)}`,
      )
      .join("\n");

  async function use() {
    const typed = readMatrix(text, "Rows");
    if ((typed[0]?.length ?? 0) <= targets) {
      throw new Error("Rows: each line needs its inputs first, and then its targets.");
    }
    const inputs = typed.map((row) => row.slice(0, -targets));
    const answers = typed.map((row) => row.slice(-targets));
    await patchOrThrow({ data: { inputs, targets: answers, test_fraction: null } });
    close();
  }

  return (
    <div class="form typed-rows">
      <p class="note">
        One line for each row: its inputs, then its target. They are used as typed, without scaling.
      </p>
      <MatrixField
        label="Rows"
        help="Numbers, with spaces between them."
        value={text}
        onChange={(to) => edit({ text: to })}
      />
      <div class="row">
        <SelectField
          label="Targets"
          help="How many numbers at the end of each line are targets."
          value={String(targets)}
          choices={["1", "2", "3", "4"].map((name) => ({ name, label: name }))}
          onChange={(count) => edit({ targets: Number(count) })}
        />
        {[2, 3, 4].map((inputs) => (
          <Button
            key={inputs}
            help="Fill in every combination of 0 and 1, for you to set the targets."
            onClick={() => edit({ text: blankTable(inputs) })}
          >
            Truth table of {inputs}
          </Button>
        ))}
      </div>
      {failure}
      <Button class="primary" help="Train on these rows." onClick={() => attempt(use)}>
        Learn these rows
      </Button>
    </div>
  );
}
