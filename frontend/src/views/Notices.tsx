import { computed } from "@preact/signals";
import { connected, failure, frame, hasNetwork } from "../state/network";
import { Button } from "./controls/Button";

const saveError = computed(() => hasNetwork.value && frame.value.save_error);

function dismiss() {
  failure.value = null;
}

/** What went wrong, each with its next move. */
export function Notices() {
  return (
    <div class="notices">
      {!connected.value && hasNetwork.value && (
        <div role="alert">
          <p>The connection to the server is lost. Reconnecting…</p>
        </div>
      )}
      {saveError.value && (
        <div role="alert">
          <p>Training is not being saved. {saveError.value} Saving is tried again every second.</p>
        </div>
      )}
      {failure.value && (
        <div role="alert">
          <p>{failure.value}</p>
          <Button help="Hide this message." onClick={dismiss}>
            OK
          </Button>
        </div>
      )}
    </div>
  );
}
