import { createNetwork } from "../state/navigation";
import { connected, networkId, ready, report, unavailable } from "../state/network";
import { Button } from "./controls/Button";
import { HelpTip } from "./controls/HelpTip";
import { Header } from "./Header";
import { Notices } from "./Notices";
import { TrainScreen } from "./train/TrainScreen";

function Screen() {
  if (unavailable.value) {
    return (
      <main class="empty panel">
        <h2>This network cannot be opened</h2>
        <p>{unavailable.value}</p>
        <Button
          class="primary"
          help="Start with a ready-made network."
          onClick={() => createNetwork().catch(report)}
        >
          Start a new network
        </Button>
      </main>
    );
  }
  if (ready.value) return <TrainScreen key={networkId.value} />;
  return <main class="empty">{connected.value ? "" : "Waiting for the server…"}</main>;
}

export function App() {
  return (
    <div class="app">
      <Header />
      <Screen />
      <Notices />
      <HelpTip />
    </div>
  );
}
