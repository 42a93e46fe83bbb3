import { useState } from "preact/hooks";

/** Runs work inside a dialog, and shows its failure there, since the page's notices lie behind it. */
export function useAttempt() {
  const [busy, setBusy] = useState(false);
  const [message, setMessage] = useState<string | null>(null);

  async function attempt(work: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    setMessage(null);
    try {
      await work();
    } catch (error) {
      setMessage((error as Error).message);
    }
    setBusy(false);
  }

  const failure = message && (
    <p class="failure" role="alert">
      {message}
    </p>
  );
  return { attempt, busy, failure };
}
