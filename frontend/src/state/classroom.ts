// The owner's page tells the server its stage, and the pages without the key follow it.
import { computed, effect, signal, untracked } from "@preact/signals";
import { about, client } from "../api/client";
import { keyring } from "./keyring";
import { hasArrived, lessonPlace, open, screen, sweepId } from "./navigation";
import { canEdit, connected, frame, hasNetwork, networkId } from "./network";
import { pointed, pointedByLeader } from "./pointer";
import { presenting } from "./presenting";
import { ownStage, type Stage, setStage } from "./stage";
import { tabSignal } from "./storage";

const GATHER_MS = 40;
// The server forgets an unused network's stage after a minute, and a latecomer needs the way on.
const REMIND_MS = 20_000;
const LONGEST_TRAIL = 30;

export const isFollowing = signal(true);
export const bringsFollowers = tabSignal("chalknet.leading", false);
/** Whether followers go along to other networks. That shows them those networks' data. */
export const isLeading = computed(() => presenting.value || bringsFollowers.value);
export const followers = computed(() => (hasNetwork.value ? frame.value.watchers - 1 : 0));
/** For each sweep begun in this tab, the network that it varies. */
export const sweepSources = new Map<string, string>();

const tell = (id: string, body: Stage) =>
  // If it fails, so does the live stream, which says so. The next connection tells it again.
  client.PUT("/api/networks/{id}/stage", { ...about(id, keyring.keyOf(id)), body }).catch(() => {});

const ownNetwork = computed(
  () => hasArrived() && canEdit.value && connected.value && networkId.value,
);

const isTold = computed(() => hasNetwork.value && frame.value.stage !== null);

const told = computed(() => {
  const [id, sweep] = [ownNetwork.value, sweepId.value];
  if (!id) return null;
  // Each telling brings a new picture, which a first visit, alone, can do without.
  const isUsual = screen.value === "train" && !lessonPlace.value;
  if (isUsual && !followers.value && !isTold.value) return null;
  const stage: Stage = {
    ...ownStage.value,
    lesson: lessonPlace.value,
    pointed: followers.value > 0 ? pointed.value?.id : null,
    sweep: sweep && (isLeading.value || sweepSources.get(sweep) === id) ? sweep : null,
  };
  return JSON.stringify([id, stage]);
});

const heard = computed(() => {
  const follows = hasArrived() && !canEdit.value && isFollowing.value;
  return follows && frame.value.stage ? JSON.stringify(frame.value.stage) : null;
});

function lead(): void {
  let calls: Promise<unknown> = Promise.resolve();
  /** The networks that this tab has led from, ending with the latest. */
  const trail = tabSignal<string[]>("chalknet.trail", []);

  function pointTheWay() {
    const [moved_to, ...others] = trail.peek().toReversed();
    if (moved_to !== ownNetwork.peek()) return;
    for (const id of others) calls = calls.then(() => tell(id, { moved_to }));
  }

  effect(() => {
    const id = ownNetwork.value;
    if (!id || !isLeading.value) return;
    trail.value = [...trail.peek().filter((each) => each !== id), id].slice(-LONGEST_TRAIL);
    pointTheWay();
  });
  setInterval(pointTheWay, REMIND_MS);

  effect(() => {
    const text = told.value;
    if (!text) return;
    const [id, stage]: [string, Stage] = JSON.parse(text);
    const timer = setTimeout(() => {
      calls = calls.then(() => (told.peek() === text ? tell(id, stage) : undefined));
    }, GATHER_MS);
    return () => clearTimeout(timer);
  });
}

function follow(): void {
  let before = "";
  let left: string[] = [];
  effect(() => {
    const text = heard.value;
    untracked(() => {
      const { pointed: part = null, ...stage }: Stage = JSON.parse(text ?? "{}");
      pointedByLeader.value = part;
      const now = text ? JSON.stringify(stage) : "";
      if (now === before) return;
      before = now;
      if (!text) return setStage(null);
      if (stage.moved_to) {
        // Two networks can point at each other for a moment, and must not send a page in circles.
        if (left.includes(stage.moved_to)) return;
        left.push(networkId.value);
        return open(stage.moved_to, "replace");
      }
      left = [];
      sweepId.value = stage.sweep ?? null;
      lessonPlace.value = stage.lesson ?? null;
      setStage(stage);
    });
  });
}

export function joinTheClassroom(): void {
  lead();
  follow();
}
