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
      <div class="settings">
        <DataPanel />
        <LearningPanel />
      </div>
      <NetworkPanel />
      <div class="results">
        <OutputPanel />
        <Charts />
      </div>
    </main>
  );
}
