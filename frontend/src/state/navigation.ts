// Which network is open, on which screen, and the address that says so.
import { batch, signal } from "@preact/signals";
import { about, answer, client, type Schemas } from "../api/client";
import { watch } from "../api/live";
import { keyring, origins } from "./keyring";
import {
  canEdit,
  connected,
  failure,
  hasNetwork,
  key,
  networkId,
  report,
  show,
  unavailable,
} from "./network";

export const SCREENS = { train: "Train", step: "Step", landscape: "Landscape", compare: "Compare" };
export type ScreenName = NonNullable<Schemas["Stage"]["screen"]>;
export type LessonPlace = Schemas["LessonPlace"];

export const screen = signal<ScreenName>("train");
/** The sweep that the Compare screen shows. */
export const sweepId = signal<string | null>(null);
export const lessonPlace = signal<LessonPlace | null>(null);
/** What the link hides, and whether it is in another page's frame. Both last through the visit. */
export const link = signal({ hide: [] as string[], embed: null as string | null });
/** What a Playground link asked for and did not get. */
export const notCarried = signal<string[]>([]);

let stopWatching = () => {};
const opened = signal("");

export const linkQuery = (query: URLSearchParams) =>
  query.size ? `?${query}`.replaceAll("%2C", ",") : "";

function addressOf(id: string): string {
  const { hide, embed } = link.peek();
  if (embed) return embed; // so that a reload finds the visitor's copy again
  const query = new URLSearchParams(screen.peek() === "train" ? {} : { screen: screen.peek() });
  const [sweep, lesson] = [sweepId.peek(), lessonPlace.peek()];
  if (screen.peek() === "compare" && sweep) query.set("sweep", sweep);
  if (hide.length) query.set("hide", hide.join());
  if (!lesson || !keyring.keyOf(id)) return `/n/${id}${linkQuery(query)}`;
  query.delete("screen");
  query.set("step", String(lesson.step));
  return `/lessons/${encodeURIComponent(lesson.id)}${linkQuery(query)}`;
}

/** A frame's history is its parent's too, so an embedded page adds nothing to it. */
export function writeAddress(entry: "push" | "replace", id = opened.peek()): void {
  const address = addressOf(id);
  const adds = entry === "push" && !link.peek().embed;
  if (adds) history.pushState(null, "", address);
  else if (location.href !== location.origin + address) history.replaceState(null, "", address);
}

/** A sweep's own address needs no network. */
export function showSweep(id: string | null): void {
  sweepId.value = id;
  if (hasNetwork.value) writeAddress("push");
  else if (id) history.pushState(null, "", `/s/${id}`);
  else openLatest().catch(report);
}

export function showScreen(name: ScreenName): void {
  if (name === screen.value) return;
  screen.value = name;
  writeAddress(lessonPlace.value ? "replace" : "push");
}

export async function summariesOf(ids: string[]): Promise<Schemas["Summary"][]> {
  return ids.length ? answer(client.POST("/api/networks/summaries", { body: { ids } })) : [];
}

export const myNetworks = () => summariesOf(keyring.ids());

/** Whether this browser has a network's key, and the server still has the network. */
export const isMine = async (id: string | null) =>
  Boolean(id && keyring.keyOf(id) && (await summariesOf([id])).length);

export async function openLatest(): Promise<void> {
  const mine = await myNetworks();
  const latest = mine.find(({ id }) => id === keyring.last()) ?? mine[0];
  if (latest) open(latest.id, "replace");
  else await createNetwork("replace");
}

export function open(
  id: string,
  entry: "push" | "replace" = "push",
  lesson: LessonPlace | null = null,
): void {
  stopWatching();
  opened.value = id;
  lessonPlace.value = lesson;
  notCarried.value = [];
  if (entry === "push") {
    failure.value = null;
    if (screen.value === "challenge") screen.value = "train";
  }
  writeAddress(entry);
  const ownKey = keyring.keyOf(id);
  if (ownKey && !link.value.embed) keyring.setLast(id);
  stopWatching = watch(id, {
    picture: (scene, frame) =>
      batch(() => {
        key.value = ownKey;
        unavailable.value = null;
        show(scene, frame);
      }),
    lost: () => {
      connected.value = false;
    },
    gone: (reason) => {
      unavailable.value = reason;
    },
  });
}

/** Whether the pictures are already those of the network that was opened last. */
export const hasArrived = () => hasNetwork.value && networkId.value === opened.value;

export function adopt(
  created: Schemas["NewNetwork"],
  entry: "push" | "replace",
  lesson: LessonPlace | null = null,
): string {
  keyring.keep(created.id, created.key);
  open(created.id, entry, lesson);
  return created.id;
}

export async function createNetwork(entry: "push" | "replace" = "push"): Promise<void> {
  adopt(await answer(client.POST("/api/networks", { body: {} })), entry);
}

/** Open a network made from a spec. The one that was open stays in My networks. */
export async function createFrom(body: Schemas["SpecRequest"]): Promise<void> {
  adopt(await answer(client.POST("/api/networks", { body })), "push");
}

export async function copyOf(id: string, origin: string | null): Promise<Schemas["NewNetwork"]> {
  const copy = await answer(client.POST("/api/networks/{id}/fork", about(id)));
  if (origin) origins.keep(copy.id, origin);
  return copy;
}

/** A follower's copy goes on with the lesson, and remembers whose class it came from. */
export async function copyNetwork(): Promise<void> {
  const id = networkId.value;
  const [origin, lesson] = canEdit.value ? [origins.keyOf(id), null] : [id, lessonPlace.value];
  adopt(await copyOf(id, origin), "push", lesson);
}

export async function importNetwork(file: File): Promise<void> {
  const call = { body: {}, bodySerializer: () => file };
  adopt(await answer(client.POST("/api/networks/import", call)), "push");
}

export async function importPlayground(playground: string, entry: "push" | "replace" = "push") {
  // The body's schema is open, since it may also be a whole document.
  const body = { playground } as unknown as Record<string, never>;
  const created = await answer(client.POST("/api/networks/import", { body }));
  screen.value = "train";
  adopt(created, entry);
  notCarried.value = created.not_carried;
  return created.id;
}

export async function renameNetwork(id: string, name: string): Promise<void> {
  const call = { ...about(id, keyring.keyOf(id)), body: { name } };
  await answer(client.PATCH("/api/networks/{id}", call));
}

export async function deleteNetwork(id: string): Promise<void> {
  await answer(client.DELETE("/api/networks/{id}", about(id, keyring.keyOf(id))));
  keyring.forget(id);
  origins.forget(id);
  if (id === opened.value) await openLatest();
}
