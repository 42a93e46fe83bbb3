import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { report } from "../../state/network";

/** A component whose code is fetched when it is first shown, to keep the first visit small. */
export function later(load: () => Promise<ComponentType>): ComponentType {
  const loaded = signal<ComponentType | null>(null);
  return function Later() {
    useEffect(() => {
      load().then((component) => {
        loaded.value = component;
      }, report);
    }, []);
    const Loaded = loaded.value;
    return Loaded && <Loaded />;
  };
}
