import { computed, useSignal } from "@preact/signals";
import { MIN_COLUMN_WIDTH } from "../../draw/diagramLayout";
import { counted, plain } from "../../draw/format";
import { scale } from "../../draw/scale";
import { patch, retryWithLowerRate } from "../../state/actions";
import { shows } from "../../state/hidden";
import { lessonStep } from "../../state/lessons";
import { canEdit, frame, scene } from "../../state/network";
import { Button } from "../controls/Button";
import { useSize } from "../controls/useSize";
import { Diagram } from "./Diagram";
import { LayerHeaders } from "./LayerHeaders";

const ROOMY_COLUMN = 156;
const SUGGESTED = ["layers", "neurons", "activation", "optimizer", "learning_rate", "batch_size"];
const parameters = computed(() => counted(frame.value.network.parameters, "parameter"));
const diverged = computed(() => frame.value.network.diverged);
const suggested = computed(() => frame.value.suggested);
const hintLines = computed(() => frame.value.hints.map((hint) => hint.message).join("\n"));

/** The suggestion replaces settings that a link or a lesson may have taken out of the user's hands. */
const mayReplaceAll = () => !lessonStep.value && SUGGESTED.every((name) => shows(name));

function Hints() {
  const turn = useSignal(0);
  const hints = lessonStep.value ? [] : hintLines.value.split("\n").filter(Boolean);
  const index = turn.value % hints.length;
  if (diverged.value) {
    return (
      <div class="footer hint blown-up" role="alert">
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
    );
  }
  if (hints.length === 0) {
    return (
      <p class="note footer">
        {scene.value.image_side
          ? "A first-layer neuron shows its weights. A later one shows the pixels that go with it."
          : "Line width is the size of a weight: solid blue is positive, dashed orange is negative."}
      </p>
    );
  }
  return (
    <div class="footer hint">
      <p>
        <b>Hint</b> {hints[index]}
      </p>
      {hints.length > 1 && (
        <Button help="Show the following hint." onClick={() => turn.value++}>
          {index + 1} of {hints.length} ›
        </Button>
      )}
    </div>
  );
}

export function NetworkPanel() {
  const [ref, size] = useSize();
  const columns = scene.value.columns.length;
  const width = Math.max(size.value.width, columns * MIN_COLUMN_WIDTH * scale.type);
  return (
    <section class="panel network" aria-label="Network">
      <div class="row">
        <h2>Network</h2>
        {canEdit.value && !suggested.value && mayReplaceAll() && (
          <Button
            class="quiet"
            help="Switch to layers and learning settings that are known to solve this data."
            onClick={() => patch({ layers: null, training: null })}
          >
            Use the suggested one
          </Button>
        )}
        <span class="note">{parameters}</span>
      </div>
      <div class="network-scroll" ref={ref}>
        <div style={{ width: `${width}px` }}>
          <LayerHeaders compact={width / columns < ROOMY_COLUMN * scale.type} />
          <Diagram />
        </div>
      </div>
      <Hints />
    </section>
  );
}
