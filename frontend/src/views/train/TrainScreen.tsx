import { shows } from "../../state/hidden";
import { Charts } from "./Charts";
import { DataPanel } from "./DataPanel";
import { LearningPanel } from "./LearningPanel";
import { NetworkPanel } from "./NetworkPanel";
import { OutputPanel } from "./OutputPanel";
import { Toolbar } from "./Toolbar";

export function TrainScreen() {
  return (
    <main class="train">
      <Toolbar />
      {shows("data", "learning") && (
        <div class="settings">
          {shows("data") && <DataPanel />}
          {shows("learning") && <LearningPanel />}
        </div>
      )}
      {shows("network") && <NetworkPanel />}
      {shows("output", "charts") && (
        <div class="results">
          {shows("output") && <OutputPanel />}
          {shows("charts") && <Charts />}
        </div>
      )}
    </main>
  );
}
