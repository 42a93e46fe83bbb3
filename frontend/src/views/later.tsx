import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { report } from "../state/network";

type Views = typeof import("./laterViews");
const views = signal<Views | null>(null);

/** A component whose code is fetched when it is first shown, to keep the first visit small. */
export function later(name: keyof Views): ComponentType {
  return function Later() {
    useEffect(() => {
      import("./laterViews").then((loaded) => {
        views.value = loaded;
      }, report);
    }, []);
    const Loaded = views.value?.[name];
    return Loaded ? <Loaded /> : null;
  };
}
