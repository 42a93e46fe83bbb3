import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count, parseNumber, plain } from "../../draw/format";
import { report } from "../../state/network";

interface Labelled {
  label: string;
  help: string;
  disabled?: boolean;
}

interface TextProps extends Labelled {
  value: string;
  class?: string;
  placeholder?: string;
  onChange(typed: string): unknown;
  onStep?(direction: number): void;
}

/** Follows `value` until the user types, and hands the text over on Enter or on leaving. */
export function TextInput({ label, help, value, onChange, onStep, ...rest }: TextProps) {
  const ref = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string | null>(null);
  const unsent = useRef<string | null>(null);

  // A value that changes under the cursor stays selected, so that typing replaces it.
  useLayoutEffect(() => {
    if (value && draft === null && document.activeElement === ref.current) ref.current?.select();
  }, [value, draft]);

  async function commit() {
    const typed = unsent.current;
    if (typed === null) return;
    unsent.current = null;
    await onChange(typed);
    if (unsent.current === null) setDraft(null);
  }

  function type(text: string | null) {
    unsent.current = text;
    setDraft(text);
  }

  return (
    <input
      {...rest}
      ref={ref}
      type="text"
      autocomplete="off"
      spellcheck={false}
      aria-label={label}
      aria-description={help}
      value={draft ?? value}
      onInput={(event) => type(event.currentTarget.value)}
      onFocus={(event) => event.currentTarget.select()}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter") commit();
        else if (event.key === "Escape") type(null);
        else if (onStep && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
          event.preventDefault();
          type(null);
          onStep(event.key === "ArrowUp" ? 1 : -1);
        }
      }}
    />
  );
}

interface NumberProps extends Labelled {
  value: number;
  min?: number;
  max?: number;
  /** What the arrow keys add. A field whose step is a whole number takes only whole numbers. */
  step: number;
  unit?: string;
  onChange(value: number): unknown;
}

export function NumberField(props: NumberProps) {
  const { label, help, disabled, value, min = -Infinity, max = Infinity, step, onChange } = props;
  const whole = Number.isInteger(step);

  function accept(typed: string) {
    const number = parseNumber(typed, whole);
    const isNumber = whole ? Number.isInteger(number) : Number.isFinite(number);
    if (isNumber && number >= min && number <= max) return onChange(number);
    const from = min > -Infinity ? ` from ${count(min)}` : "";
    const to = max < Infinity ? ` to ${count(max)}` : from && " up";
    report(`${label} needs a ${whole ? "whole " : ""}number${from}${to}, not “${typed}”.`);
  }

  function stepBy(direction: number) {
    onChange(Math.min(max, Math.max(min, Number((value + direction * step).toPrecision(12)))));
  }

  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: TextInput renders the input
    <label class="field">
      <span>{props.unit ? `${label} (${props.unit})` : label}</span>
      <TextInput
        {...{ label, help, disabled }}
        value={whole ? String(value) : plain(value)}
        onChange={accept}
        onStep={stepBy}
      />
    </label>
  );
}

export interface Choice {
  name: string;
  label: string;
  help?: string;
  disabled?: boolean;
}

interface SelectProps extends Labelled {
  value: string;
  choices: Choice[];
  onChange(name: string): unknown;
}

export function Select({ label, help, value, choices, disabled, onChange }: SelectProps) {
  const [draft, setDraft] = useState<string | null>(null);
  const chosen = choices.find(({ name }) => name === value);
  return (
    <select
      aria-label={label}
      aria-description={`${help} ${chosen?.help ? `${chosen.label}: ${chosen.help}` : ""}`.trim()}
      disabled={disabled}
      value={draft ?? value}
      onChange={async ({ currentTarget: { value: name } }) => {
        setDraft(name);
        await onChange(name);
        setDraft(null);
      }}
    >
      {choices.map((choice) => (
        <option key={choice.name} value={choice.name} disabled={choice.disabled}>
          {choice.label}
        </option>
      ))}
    </select>
  );
}

export function SelectField(props: SelectProps) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: Select renders the control
    <label class="field">
      <span>{props.label}</span>
      <Select {...props} />
    </label>
  );
}

interface CheckProps extends Labelled {
  checked: boolean;
  onChange(checked: boolean): unknown;
}

export function CheckField({ label, help, checked, disabled, onChange }: CheckProps) {
  const [draft, setDraft] = useState<boolean | null>(null);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="checkbox"
        aria-description={help}
        checked={draft ?? checked}
        disabled={disabled}
        onChange={async ({ currentTarget: { checked: wanted } }) => {
          setDraft(wanted);
          await onChange(wanted);
          setDraft(null);
        }}
      />
    </label>
  );
}
