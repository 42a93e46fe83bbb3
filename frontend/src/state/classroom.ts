// The owner's page tells the server its stage, and the pages without the key follow it.
import { computed, effect, signal, untracked } from "@preact/signals";
import { about, client } from "../api/client";
import { keyring } from "./keyring";
import { hasArrived, lessonPlace, open, sweepId } from "./navigation";
import { canEdit, connected, frame, hasNetwork, networkId } from "./network";
import { pointed, pointedByLeader } from "./pointer";
import { presenting } from "./presenting";
import { ownStage, type Stage, setStage } from "./stage";

const GATHER_MS = 40;
// The server forgets an unused network's stage after a minute, and a latecomer needs the way on.
const REMIND_MS = 20_000;
const LONGEST_TRAIL = 30;

export const isFollowing = signal(true);
export const bringsFollowers = signal(false);
/** Whether followers go along to other networks. That shows them those networks' data. */
export const isLeading = computed(() => presenting.value || bringsFollowers.value);
export const followers = computed(() => (hasNetwork.value ? frame.value.watchers - 1 : 0));
/** For each sweep begun in this tab, the network that it varies. */
export const sweepSources = new Map<string, string>();

const tell = (id: string, body: Stage) =>
  // If it fails, so does the live stream, which says so. The next connection tells it again.
  client.PUT("/api/networks/{id}/stage", { ...about(id, keyring.keyOf(id)), body }).catch(() => {});

const told = computed(() => {
  if (!hasArrived() || !canEdit.value || !connected.value) return null;
  const [id, sweep] = [networkId.value, sweepId.value];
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
  let trail: string[] = [];
  let current: string | null = null;
  const pointTrail = (moved_to: string | null) => {
    for (const id of trail) calls = calls.then(() => tell(id, { moved_to }));
  };

  effect(() => {
    const text = told.value;
    if (!text) return;
    const [id, stage]: [string, Stage] = JSON.parse(text);
    if (id !== current) {
      if (current && isLeading.peek()) trail = [...trail, current].slice(-LONGEST_TRAIL);
      trail = trail.filter((each) => each !== id);
      if (isLeading.peek()) pointTrail(id);
      else trail = [];
      current = id;
    }
    const timer = setTimeout(() => {
      calls = calls.then(() => (told.peek() === text ? tell(id, stage) : undefined));
    }, GATHER_MS);
    return () => clearTimeout(timer);
  });
  setInterval(() => pointTrail(current), REMIND_MS);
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
