// The open lesson, its network, and the progress that this browser remembers.
import { computed, effect, signal, untracked } from "@preact/signals";
import { about, answer, client, type Schemas } from "../api/client";
import { act, pickedSpeed } from "./actions";
import { following } from "./following";
import { keyring, keysUnder } from "./keyring";
import {
  adopt,
  hasArrived,
  isMine,
  type LessonPlace,
  lessonPlace,
  open,
  screen,
  writeAddress,
} from "./navigation";
import { canEdit, hasNetwork, networkId, report } from "./network";
import { setStage } from "./stage";
import { recall, remember } from "./storage";

export type Lesson = Schemas["LessonView"];
const REST_MS = 150;

/** `scene` is the step that the network was last set up for. */
const UNTOUCHED = { network: null as string | null, step: 1, scene: 0, done: [] as number[] };
const STORED = "chalknet.lesson.";
const begun = keysUnder(STORED);
export const progressOf = (id: string) => recall(STORED + id, UNTOUCHED);
const saves = signal(0);

function record(id: string, change: Partial<typeof UNTOUCHED>): void {
  remember(STORED + id, { ...progressOf(id), ...change });
  saves.value = saves.peek() + 1;
}

const loaded = signal<Lesson | null>(null);
const lessonId = computed(() => lessonPlace.value?.id);
export const lesson = computed(() => (loaded.value?.id === lessonId.value ? loaded.value : null));
export const lessonStep = computed(() => lesson.value?.steps[(lessonPlace.value?.step ?? 0) - 1]);
export const stepsDone = computed(() =>
  saves.value >= 0 && lessonId.value ? progressOf(lessonId.value).done : [],
);
export const settingUp = signal(false);

async function load(id: string): Promise<Lesson> {
  const read = await answer(client.GET("/api/lessons/{id}", about(id)));
  loaded.value = read;
  return read;
}

effect(() => {
  if (lessonId.value && loaded.peek()?.id !== lessonId.value) load(lessonId.value).catch(report);
});

const given = signal<{ place: LessonPlace; answer: string | null } | null>(null);
const samePlace = (one: LessonPlace, other?: LessonPlace | null) =>
  one.id === other?.id && one.step === other.step;

const attempt = computed(() => {
  const place = lessonPlace.value;
  if (!place || !lessonStep.value || settingUp.value || !hasArrived()) return null;
  const typed = given.value;
  const own = typed && samePlace(place, typed.place) ? typed : null;
  return { ...place, answer: own?.answer ?? null, reveal: own?.answer === null };
});
const checked = following(
  attempt,
  (body) =>
    answer(client.POST("/api/networks/{id}/lesson/check", { ...about(networkId.value), body })),
  REST_MS,
  // A race, or an answer that was right, stands even when the network moves on.
  ({ question, answer }) => question === attempt.peek() && answer.met && question.answer !== null,
);
export const checkFailure = checked.failure;
export const verdict = computed(() => {
  const found = checked.result.value;
  return found && samePlace(found.question, lessonPlace.value) ? found : null;
});

export const isRevealed = computed(() => attempt.value?.reveal);

/** The explanation stays, once earned, while the student plays on. */
export const explanation = signal<string | null>(null);
lessonPlace.subscribe(() => {
  explanation.value = null;
});
verdict.subscribe((found) => {
  if (!found?.answer.met) return;
  const { id, step } = found.question;
  explanation.value = found.answer.after;
  const { done } = progressOf(id);
  // What a lecturer has done is not the follower's own progress.
  const isOwn = canEdit.peek() || found.question.answer !== null;
  if (isOwn && !done.includes(step)) record(id, { done: [...done, step] });
});

/** With null, ask for the answer. */
export function giveAnswer(typed: string | null): void {
  given.value = lessonPlace.value && { place: lessonPlace.value, answer: typed };
}

function enter({ id, step }: LessonPlace, network: string): void {
  const shown = lessonStep.peek();
  if (!shown) return;
  record(id, { network, step, scene: shown.scene });
  pickedSpeed.value = shown.speed ?? null;
  given.value = null;
  setStage(shown.show ?? {}, Boolean(shown.show?.net_and_out || shown.show?.columns));
}

// A lesson replaces its network's runs, so that network is never worked on without its lesson.
// A follower's copy becomes their own network for the lesson, at the step that the class is on.
const ownNetwork = computed(() => hasNetwork.value && canEdit.value && networkId.value);
ownNetwork.subscribe((network) => {
  const place = lessonPlace.peek();
  if (!network) return;
  const resumed = !place && begun.ids().find((id) => progressOf(id).network === network);
  if (resumed && screen.peek() !== "challenge") openLesson(resumed, 0, "replace").catch(report);
  if (place && progressOf(place.id).network !== network) {
    queueMicrotask(() => enter(place, network));
  }
});

effect(() => {
  if (!lessonId.value) untracked(() => setStage(null));
});

/** Open a lesson where it was left, or at a step. */
export async function openLesson(id: string, wanted = 0, entry: "push" | "replace" = "push") {
  const [{ steps }, progress] = [await load(id), progressOf(id)];
  const step = [wanted, progress.step].find((each) => steps[each - 1]) ?? 1;
  const place = { id, step };
  let network = progress.network;
  if (network && (await isMine(network))) {
    if (progress.scene !== steps[step - 1]?.scene)
      await setUp(about(network, keyring.keyOf(network)), place);
    open(network, entry, place);
  } else {
    network = adopt(await answer(client.POST("/api/lessons/start", { body: place })), entry, place);
  }
  enter(place, network);
}

const setUp = (call: ReturnType<typeof about>, body: LessonPlace) =>
  answer(client.POST("/api/networks/{id}/lesson/set-up", { ...call, body }));

/** Go to a step. Its network is set up only if it is another, or if asked for `afresh`. */
export function goToStep(to: (step: number) => number, afresh = false): void {
  act(async (call) => {
    const [from, steps] = [lessonPlace.value, lesson.value?.steps];
    const place = from && { id: from.id, step: to(from.step) };
    const wanted = place && steps?.[place.step - 1];
    if (!place || !wanted) return;
    try {
      settingUp.value = true;
      if (afresh || wanted.scene !== progressOf(place.id).scene) await setUp(call, place);
      lessonPlace.value = place;
      enter(place, call.params.path.id);
    } finally {
      settingUp.value = false;
    }
  });
}

/** The network is then the user's own, and the lesson will go on in a new one. */
export function leaveLesson(): void {
  if (lessonId.value) record(lessonId.value, { network: null });
  lessonPlace.value = null;
  writeAddress("push");
}
