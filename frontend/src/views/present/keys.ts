// The keys that drive a lecture. A clicker sends Page Down and Page Up, and often B, a full stop or F5.
import { drawNewWeights, pause, play, reset, rewind, trainOneEpoch } from "../../state/actions";
import { showWall } from "../../state/challenge";
import { explanation, giveAnswer, goToStep, isRevealed, lessonStep } from "../../state/lessons";
import { lessonPlace, type ScreenName, screen, showScreen } from "../../state/navigation";
import { canEdit, frame, hasNetwork, running } from "../../state/network";
import { overlay, present, presenting, showOverlay } from "../../state/presenting";
import { step } from "../../state/step";
import { toggleTheme } from "../../state/theme";

const playOrPause = () => (running.value ? pause() : play());

/** In a lesson, the phases come first only while the step's goal is to go through them. */
const movesPhases = () =>
  screen.value === "step" &&
  (!lessonStep.value || (lessonStep.value.kind === "do" && explanation.value === null));

let playedIn: unknown = null;

/** In a lesson, the first press does the step or shows its answer, and the second goes on. */
function forward() {
  const shown = lessonStep.value;
  const kind = explanation.value === null && shown?.kind;
  if (movesPhases()) step({ move: "next" });
  else if (!shown) playOrPause();
  else if ((kind === "choose" || kind === "compute") && !isRevealed.value) giveAnswer(null);
  else if (kind === "race") giveAnswer("1");
  else if (kind === "do" && shown.speed && !running.value && playedIn !== lessonPlace.value) {
    playedIn = lessonPlace.value;
    play();
  } else goToStep((at) => at + 1);
}

function back() {
  if (lessonStep.value) goToStep((at) => at - 1);
  else if (movesPhases()) step({ move: "back" });
  else rewind(Math.floor(frame.value.network.epoch / 2));
}

const toggle = (name: "keys" | "code") => showOverlay(overlay.value === name ? null : name);
const screenKey = (key: string, name: ScreenName, does: string) => ({
  keys: [key],
  does,
  run: () => showScreen(name),
});

interface Shortcut {
  keys: string[];
  does: string;
  changes?: boolean;
  run(): unknown;
}

export const SHORTCUTS: Shortcut[] = [
  {
    keys: ["PageDown", "ArrowRight"],
    does: "The next phase. In a lesson, play or show the answer, then go on. Otherwise, play or pause",
    changes: true,
    run: forward,
  },
  {
    keys: ["PageUp", "ArrowLeft"],
    does: "A lesson step or a phase back. Otherwise, rewind by half",
    changes: true,
    run: back,
  },
  { keys: [" ", "b", ".", "F5"], does: "Play or pause", changes: true, run: playOrPause },
  { keys: ["e"], does: "Train one epoch", changes: true, run: trainOneEpoch },
  { keys: ["r"], does: "Reset", changes: true, run: reset },
  { keys: ["n"], does: "New start weights", changes: true, run: drawNewWeights },
  screenKey("1", "train", "Train"),
  screenKey("2", "step", "Step"),
  screenKey("3", "landscape", "Landscape"),
  screenKey("4", "compare", "Compare"),
  { keys: ["5"], does: "The challenge's wall", run: showWall },
  { keys: ["q"], does: "The link, as a large QR code", run: () => toggle("code") },
  { keys: ["t"], does: "Light or dark", run: toggleTheme },
  { keys: ["?"], does: "This list", run: () => toggle("keys") },
  { keys: ["Escape"], does: "Stop presenting", run: () => present(false) },
];

/** Whether the control in focus has a use of its own for a key. */
function isTaken(key: string, target: Element): boolean {
  if (target.closest("dialog")) return !(overlay.value && ["?", "q"].includes(key));
  if (document.querySelector(".popup")) return true;
  if (["PageDown", "PageUp", "F5"].includes(key)) return false;
  if (target.closest("input[type=text], select, textarea")) return true;
  if (key.startsWith("Arrow")) return target.matches("input");
  // A button that was only clicked does not keep the space bar.
  return key === " " && target.matches(":is(button, summary, input):focus-visible") && !clicked;
}

let clicked = false;

export function listenToKeys(): void {
  addEventListener("pointerdown", () => {
    clicked = true;
  });
  // On the window and capturing, so that an Escape is seen before it closes a popup.
  addEventListener("keydown", press, { capture: true });
}

function press(event: KeyboardEvent): void {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === "Tab") clicked = false;
  const isLive = hasNetwork.value && (presenting.value || key === "?");
  const isPlain = !event.metaKey && (key === "?" || !(event.ctrlKey || event.altKey));
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
  if (!isLive || !isPlain || !shortcut || (shortcut.changes && !canEdit.value)) return;
  const target = event.target as Element;
  const movesWithin = /^(Arrow| )/.test(key) && target.closest("svg, [role=application]");
  if (isTaken(key, target) || (movesWithin && !clicked)) return;
  event.preventDefault();
  event.stopPropagation();
  shortcut.run();
}
