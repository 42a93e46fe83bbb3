// The open network, as the server last showed it. Only `show` and navigation write here.
import { batch, computed, signal } from "@preact/signals";
import type { Catalog, Spec } from "../api/client";
import type { Frame, Scene } from "../api/messages";

// The screens are mounted only once `ready` is true, and by then these four are set.
export const catalog = signal(undefined as unknown as Catalog);
export const scene = signal(undefined as unknown as Scene);
export const frame = signal(undefined as unknown as Frame);
export const spec = signal(undefined as unknown as Spec);
export const ready = computed(() => Boolean(catalog.value && frame.value));

export const key = signal<string | null>(null);
export const connected = signal(true);
/** Why no network can be shown. */
export const unavailable = signal<string | null>(null);
/** Why the last action failed. */
export const failure = signal<string | null>(null);

export const hasNetwork = computed(() => ready.value && !unavailable.value);
export const networkId = computed(() => frame.value.network.id);
export const running = computed(() => frame.value.network.running);
export const canEdit = computed(() => key.value !== null);

export function show(newScene: Scene, newFrame: Frame): void {
  batch(() => {
    scene.value = newScene;
    frame.value = newFrame;
    connected.value = true;
    // Every frame repeats the spec, but the controls should redraw only when it changes.
    const newSpec = newFrame.network.spec;
    if (JSON.stringify(newSpec) !== JSON.stringify(spec.peek())) spec.value = newSpec;
  });
}

export function report(error: unknown): void {
  failure.value = error instanceof Error ? error.message : String(error);
}
