import { shows } from "../../state/hidden";
import { spec } from "../../state/network";
import { notation, ROOMY_WIDTH } from "../../state/notation";
import { choose, type Display, display, focus, question } from "../../state/step";
import { Fit } from "../controls/Fit";
import { useSize } from "../controls/useSize";
import { useWhileShown } from "../controls/useWhileShown";
import { written } from "../maths/linked";
import { ArithmeticPanel } from "./ArithmeticPanel";
import { MatrixPanel } from "./MatrixPanel";
import { RowPicker } from "./RowsMenu";
import { StepDiagram } from "./StepDiagram";
import { StepToolbar } from "./StepToolbar";
import { NestedFunction, WholePass } from "./WholePass";

const PANELS = ["network", "arithmetic", "whole_pass", "matrices"];

function Panels({ shown }: { shown: Display }) {
  const { layers, phases, position, row, loss, loss_after } = shown;
  const [phase = "input", layer] = phases[position] ?? [];
  const activations = spec.value.layers.map((each) => each.activation);
  return (
    <>
      {shows("network") && (
        <section class="panel step-network" aria-label="Network">
          <div class="row">
            <h2>Network</h2>
            <RowPicker shown={shown} />
            {loss !== null && (
              <span class="loss">
                Loss <b>{written(loss)}</b>
                {loss_after !== null && (
                  <>
                    {" → "}
                    <b>{written(loss_after)}</b>
                  </>
                )}
              </span>
            )}
          </div>
          <StepDiagram
            {...{ layers, row, phase, layer, position }}
            chosen={shown.focus}
            choose={choose}
          />
        </section>
      )}
      {shows("arithmetic") && <ArithmeticPanel shown={shown} />}
      {shows("whole_pass") && (
        <section class="panel whole-pass" aria-label="The whole pass">
          <h2>The whole pass</h2>
          <Fit largest={19} smallest={12}>
            <WholePass activations={activations} passed={phases.slice(0, position + 1)} />
            <NestedFunction />
          </Fit>
        </section>
      )}
      {shows("matrices") && <MatrixPanel shown={shown} />}
    </>
  );
}

export function StepScreen() {
  const [ref, size] = useSize<HTMLElement>();
  const panels = PANELS.filter((name) => shows(name));
  // With two panels, the matrices have the whole width.
  const compact = (size.value.width || innerWidth) * (panels.length > 2 ? 1 : 2) < ROOMY_WIDTH;
  useWhileShown(question, { ...focus.value, columns: notation.value.columns, compact });
  const shown = display.result.value?.answer;
  return (
    <main class={`step panels-${panels.length}`} ref={ref}>
      <StepToolbar shown={shown} />
      {shown ? <Panels shown={shown} /> : <p class="empty">{display.failure.value}</p>}
    </main>
  );
}
