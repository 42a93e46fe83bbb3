import { readMatrix } from "../../draw/typedMatrix";

interface Props {
  label: string;
  help: string;
  value: string;
  onChange(text: string): void;
}

function shapeOf(text: string): string {
  try {
    const rows = readMatrix(text, "");
    return `${rows.length}×${rows[0]?.length}`;
  } catch {
    return "";
  }
}

/** A box to type or paste a matrix into, which shows the shape that it reads. */
export function MatrixField({ label, help, value, onChange }: Props) {
  return (
    <label class="matrix-field">
      <span class="note">
        {label} <b>{shapeOf(value)}</b>
      </span>
      <textarea
        rows={2}
        spellcheck={false}
        aria-label={label}
        aria-description={help}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}
