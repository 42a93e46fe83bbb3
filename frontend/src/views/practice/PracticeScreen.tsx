import { useState } from "preact/hooks";
import { showScreen } from "../../state/navigation";
import { Button } from "../controls/Button";
import { NotationMenu } from "../step/StepToolbar";
import { Compute } from "./Compute";
import { Rebuild } from "./Rebuild";

const EXERCISES = [
  { name: "Compute the numbers", help: "Work out one whole update by hand.", Shown: Compute },
  { name: "Rebuild the picture", help: "Put the whole pass together from memory.", Shown: Rebuild },
];

export function PracticeScreen() {
  const [chosen, choose] = useState(0);
  const Shown = EXERCISES[chosen]?.Shown ?? Compute;
  return (
    <main class="practice">
      <section class="panel toolbar" aria-label="Practice">
        <div class="row">
          {EXERCISES.map(({ name, help }, index) => (
            <Button
              key={name}
              class="pill"
              help={help}
              pressed={index === chosen}
              onClick={() => choose(index)}
            >
              {name}
            </Button>
          ))}
        </div>
        <div class="row step-menus">
          <NotationMenu />
          <Button
            help="Return to stepping through your network."
            onClick={() => showScreen("step")}
          >
            Leave practice
          </Button>
        </div>
      </section>
      <Shown />
    </main>
  );
}
