// The exercise in hand. It is kept in the browser, so that a reload loses no answers.

import { computed, effect, signal } from "@preact/signals";
import { answer, client, type Schemas } from "../api/client";
import { parseNumber } from "../draw/format";
import { report } from "./network";
import { recall, remember } from "./storage";

const STORED = "chalknet.practice";
type Activation = NonNullable<Schemas["Answers"]["activation"]>;

export interface ExerciseSpec {
  data: { inputs: number[][]; targets: number[][] };
  layers: { activation: string; weights: number[][]; biases: number[] }[];
  training: { learning_rate: number };
}

export const work = signal<{ seed: number; activation: Activation; typed: Record<string, string> }>(
  recall(STORED, { seed: 1, activation: "relu", typed: {} }),
);
export const exercise = signal<{
  spec: ExerciseSpec;
  questions: Schemas["ExerciseView"]["questions"];
} | null>(null);
export const verdicts = signal<Record<string, Schemas["Verdict"]>>({});

const seed = computed(() => work.value.seed);
const activation = computed(() => work.value.activation);

/** Fetch again whenever the signals that `ask` reads change, and use only the newest answer. */
function keepFetching<Answer>(ask: () => Promise<Answer>, use: (answer: Answer) => void): void {
  effect(() => {
    let current = true;
    ask().then((got) => current && use(got), report);
    return () => {
      current = false;
    };
  });
}

keepFetching(
  () =>
    answer(
      client.GET("/api/practice", {
        params: { query: { seed: seed.value, activation: activation.value } },
      }),
    ),
  (got) => {
    exercise.value = got as unknown as typeof exercise.value;
  },
);

keepFetching(
  () => {
    const { typed, ...choice } = work.value;
    remember(STORED, work.value);
    const numbers = Object.entries(typed).map(
      ([id, text]) => [id, parseNumber(text, false)] as const,
    );
    const answers = Object.fromEntries(numbers.filter(([, number]) => Number.isFinite(number)));
    return answer(client.POST("/api/practice/check", { body: { ...choice, answers } }));
  },
  (got) => {
    verdicts.value = got;
  },
);

export function startExercise(change: Partial<typeof work.value>): void {
  work.value = { ...work.value, ...change, typed: {} };
}

export function give(id: string, text: string): void {
  work.value = { ...work.value, typed: { ...work.value.typed, [id]: text } };
}
