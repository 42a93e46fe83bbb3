import { computed } from "@preact/signals";
import { plain } from "../draw/format";
import { retryWithLowerRate } from "../state/actions";
import { canEdit, connected, failure, frame, ready, unavailable } from "../state/network";
import { Button } from "./controls/Button";

const shown = computed(() => (ready.value && !unavailable.value ? frame.value : null));
const diverged = computed(() => shown.value?.network.diverged);
const saveError = computed(() => shown.value?.save_error);

function dismiss() {
  failure.value = null;
}

/** What went wrong, each with its next move. */
export function Notices() {
  return (
    <div class="notices">
      {!connected.value && ready.value && !unavailable.value && (
        <div role="alert">
          <p>The connection to the server is lost. Reconnecting…</p>
        </div>
      )}
      {saveError.value && (
        <div role="alert">
          <p>Training is not being saved. {saveError.value} Saving is tried again every second.</p>
        </div>
      )}
      {diverged.value && (
        <div role="alert">
          <p>{diverged.value.message}</p>
          {canEdit.value && (
            <Button
              class="primary"
              help="Lower the learning rate, rewind to before the blow-up, and train again."
              onClick={retryWithLowerRate}
            >
              Try {plain(diverged.value.learning_rate)}
            </Button>
          )}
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
