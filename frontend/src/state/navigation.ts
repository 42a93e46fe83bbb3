// Which network is open: from the address, from the last visit, or a new one.
import { batch, signal } from "@preact/signals";
import { ApiError, about, answer, client, type Schemas } from "../api/client";
import { watch } from "../api/live";
import { keyring } from "./keyring";
import {
  catalog,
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
export type ScreenName = keyof typeof SCREENS | "practice";
export const screen = signal<ScreenName>("train");
/** The sweep that the Compare screen shows. */
export const sweepId = signal<string | null>(null);

let stopWatching = () => {};

function addressOf(id: string): string {
  const query = new URLSearchParams(screen.value === "train" ? {} : { screen: screen.value });
  if (screen.value === "compare" && sweepId.value) query.set("sweep", sweepId.value);
  return `/n/${id}${query.size ? `?${query}` : ""}`;
}

/** A sweep's own address needs no network. */
export function showSweep(id: string | null): void {
  sweepId.value = id;
  if (hasNetwork.value || id)
    history.pushState(null, "", hasNetwork.value ? addressOf(networkId.value) : `/s/${id}`);
  else openLatest().catch(report);
}

export function showScreen(name: ScreenName): void {
  if (name === screen.value) return;
  screen.value = name;
  history.pushState(null, "", addressOf(networkId.value));
}

export function start(): void {
  addEventListener("popstate", followAddress);
  followAddress();
}

async function followAddress(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const sweep = location.pathname.match(/^\/s\/([^/]+)/)?.[1];
  const named = sweep ? "compare" : (query.get("screen") ?? "");
  sweepId.value = sweep ?? query.get("sweep");
  screen.value = [...Object.keys(SCREENS), "practice"].includes(named)
    ? (named as ScreenName)
    : "train";
  try {
    await Promise.all([loadCatalog(), sweep || openAddressed()]);
  } catch (error) {
    unavailable.value = (error as Error).message;
  }
}

async function loadCatalog(): Promise<void> {
  catalog.value ??= await answer(client.GET("/api/catalog"));
}

async function openAddressed(): Promise<void> {
  const id = location.pathname.match(/^\/n\/([^/]+)/)?.[1];
  if (!id) return openLatest();
  const offered = new URLSearchParams(location.hash.slice(1)).get("key");
  if (offered) {
    history.replaceState(null, "", addressOf(id));
    await acceptKey(id, offered);
  }
  open(id, "replace");
}

/** Keep a key from a link, unless it is wrong: it must never replace one that works. */
async function acceptKey(id: string, offered: string): Promise<void> {
  try {
    await answer(client.GET("/api/networks/{id}/access", about(id, encodeURIComponent(offered))));
    keyring.keep(id, offered);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 403)) throw error;
    if (!keyring.keyOf(id)) report("The key in this link is wrong, so the network is view-only.");
  }
}

export async function myNetworks(): Promise<Schemas["Summary"][]> {
  const ids = keyring.ids();
  return ids.length ? answer(client.POST("/api/networks/summaries", { body: { ids } })) : [];
}

export async function openLatest(): Promise<void> {
  const mine = await myNetworks();
  const latest = mine.find(({ id }) => id === keyring.last()) ?? mine[0];
  if (latest) open(latest.id, "replace");
  else await createNetwork("replace");
}

export function open(id: string, entry: "push" | "replace" = "push"): void {
  stopWatching();
  history[`${entry}State`](null, "", addressOf(id));
  if (entry === "push") failure.value = null;
  const ownKey = keyring.keyOf(id);
  if (ownKey) keyring.setLast(id);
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

export function adopt(created: Schemas["NewNetwork"], entry: "push" | "replace"): void {
  keyring.keep(created.id, created.key);
  open(created.id, entry);
}

export async function createNetwork(entry: "push" | "replace" = "push"): Promise<void> {
  adopt(await answer(client.POST("/api/networks", { body: {} })), entry);
}

/** Open a network made from a spec. The one that was open stays in My networks. */
export async function createFrom(body: Schemas["SpecRequest"]): Promise<void> {
  adopt(await answer(client.POST("/api/networks", { body })), "push");
}

export async function copyNetwork(): Promise<void> {
  adopt(await answer(client.POST("/api/networks/{id}/fork", about(networkId.value))), "push");
}

export async function importNetwork(file: File): Promise<void> {
  const call = { body: {}, bodySerializer: () => file };
  adopt(await answer(client.POST("/api/networks/import", call)), "push");
}

export async function renameNetwork(id: string, name: string): Promise<void> {
  const call = { ...about(id, keyring.keyOf(id)), body: { name } };
  await answer(client.PATCH("/api/networks/{id}", call));
}

export async function deleteNetwork(id: string): Promise<void> {
  const wasOpen = location.pathname === `/n/${id}`;
  await answer(client.DELETE("/api/networks/{id}", about(id, keyring.keyOf(id))));
  keyring.forget(id);
  if (wasOpen) await openLatest();
}
