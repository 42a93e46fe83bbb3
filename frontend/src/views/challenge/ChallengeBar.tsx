// A student's view of a challenge: its goal, a copy to work on, and handing in.
import { computed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { count, counted, decimal, plain } from "../../draw/format";
import {
  type Challenge,
  challenge,
  type Entry,
  handIn,
  myCopyOf,
  origin,
  originsChallenge,
  showWall,
  takePart,
  wallOwner,
} from "../../state/challenge";
import { open } from "../../state/navigation";
import { canEdit, frame, networkId, report, spec } from "../../state/network";
import { recall, remember } from "../../state/storage";
import { Button } from "../controls/Button";
import { useAttempt } from "../controls/useAttempt";

export const goalText = ({ data, test_loss, max_parameters }: Challenge) =>
  `on ${data}, reach a test loss of ${plain(test_loss)}${
    max_parameters ? ` with at most ${counted(max_parameters, "parameter")}` : ""
  }.`;

const parameters = computed(() => frame.value.network.parameters);

function HandIn({ to }: { to: string }) {
  const stored = `chalknet.entry.${to}`;
  const earlier = recall(stored, { nickname: "", id: null as string | null });
  const [nickname, setNickname] = useState(earlier.nickname);
  const [entry, setEntry] = useState<Entry | null>(null);
  const { attempt, busy, failure } = useAttempt();

  const send = () =>
    attempt(async () => {
      setEntry(null);
      if (!nickname.trim()) throw new Error("Type a nickname first. The whole room will see it.");
      const made = await handIn(to, nickname, earlier.id);
      remember(stored, { nickname, id: made.id });
      setEntry(made);
    });

  return (
    <>
      <div class="row">
        <input
          type="text"
          aria-label="Nickname"
          placeholder="Nickname"
          maxLength={40}
          value={nickname}
          onInput={(event) => setNickname(event.currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && send()}
        />
        <Button
          class="primary"
          spent={busy}
          help="Send a copy of this network as it is now. Handing in again replaces it."
          onClick={send}
        >
          Hand in
        </Button>
      </div>
      <p class="result" role="status">
        {entry &&
          `Handed in, with a test loss of ${decimal(entry.metrics.test_loss ?? 0)}: place ${count(entry.rank)} just now. ${
            entry.meets_goal ? "✓ Goal met." : "Not yet at the goal."
          }`}
      </p>
      {failure}
    </>
  );
}

export function ChallengeBar() {
  const id = origin.value ?? networkId.value;
  const set = canEdit.value ? originsChallenge.value : challenge.value;
  const [copy, setCopy] = useState<string | undefined>();
  useEffect(() => void myCopyOf(id).then(setCopy, report), [id]);
  if (!set) return null;
  if (wallOwner.value) {
    return (
      <section class="panel challenge-bar" aria-label="Challenge">
        <p>
          Handed in by <b>{spec.value.name}</b>
        </p>
        <Button help="Return to the ranking." onClick={showWall}>
          Back to the wall
        </Button>
      </section>
    );
  }
  const isTooLarge = canEdit.value && parameters.value > (set.max_parameters ?? Infinity);
  return (
    <section class="panel challenge-bar" aria-label="Challenge">
      <p>
        <b>Challenge{set.open ? "" : ", closed"}:</b> {goalText(set)}
        {isTooLarge && <b> Yours has {count(parameters.value)}, so make it smaller.</b>}
      </p>
      {copy && !canEdit.value && (
        <Button help="Go on with the copy that you have." onClick={() => open(copy)}>
          Back to my copy
        </Button>
      )}
      {set.open && (
        <Button
          class={canEdit.value ? "quiet" : "primary"}
          help="Get a copy of the network as it was when the challenge was set."
          onClick={() => takePart(id).catch(report)}
        >
          {canEdit.value ? "Fresh copy" : "Take the challenge"}
        </Button>
      )}
      {canEdit.value && (
        <Button
          class="quiet"
          help="Follow the instructor again. This copy stays in My networks."
          onClick={() => open(id)}
        >
          Back to the class
        </Button>
      )}
      {canEdit.value && set.open && <HandIn key={networkId.value} to={id} />}
    </section>
  );
}
