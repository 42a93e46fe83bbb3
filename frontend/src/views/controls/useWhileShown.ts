import type { Signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

/** Keep a question to the server up to date while the component is shown, and drop it afterwards. */
export function useWhileShown<Question>(
  signal: Signal<Question | null>,
  question: Question | null,
) {
  const text = JSON.stringify(question);
  useLayoutEffect(() => {
    signal.value = JSON.parse(text);
  }, [signal, text]);
  useLayoutEffect(
    () => () => {
      signal.value = null;
    },
    [signal],
  );
}
