import { useEffect, useRef, useState } from "preact/hooks";
import type { Schemas } from "../api/client";
import { origin } from "../state/challenge";
import {
  copyNetwork,
  createNetwork,
  deleteNetwork,
  importNetwork,
  importPlayground,
  myNetworks,
  open,
  renameNetwork,
} from "../state/navigation";
import { hasNetwork, networkId, report } from "../state/network";
import { Button } from "./controls/Button";
import { TextInput } from "./controls/Fields";

type Summary = Schemas["Summary"];

interface RowProps {
  summary: Summary;
  close(): void;
  change(work: Promise<void>): Promise<void>;
}

function Row({ summary: { id, name, description, saved_at }, close, change }: RowProps) {
  const [confirming, setConfirming] = useState(false);
  const when = new Date(saved_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return (
    <li aria-current={hasNetwork.value && networkId.value === id}>
      <div>
        <TextInput
          label={`Rename ${name}`}
          help="Type a new name and press Enter."
          value={name}
          onChange={(typed) => change(renameNetwork(id, typed))}
        />
        <small>{confirming ? "Delete it for good?" : `${description} · ${when}`}</small>
      </div>
      {confirming ? (
        <Button
          class="danger"
          help="This cannot be undone."
          onClick={() => change(deleteNetwork(id))}
        >
          Yes, delete
        </Button>
      ) : (
        <Button
          label={`Open ${name}`}
          help="Open this network where you left it."
          onClick={() => {
            open(id);
            close();
          }}
        >
          Open
        </Button>
      )}
      <Button
        label={`${confirming ? "Keep" : "Delete"} ${name}`}
        help={confirming ? "Keep this network." : "Delete this network and its training."}
        onClick={() => setConfirming(!confirming)}
      >
        {confirming ? "Keep" : "Delete"}
      </Button>
    </li>
  );
}

export function MyNetworks({ close }: { close(): void }) {
  const [summaries, setSummaries] = useState<Summary[] | null>(null);
  useEffect(() => void myNetworks().then(setSummaries, report), []);
  const followed = origin.value;
  const picker = useRef<HTMLInputElement>(null);
  const change = (work: Promise<void>) => work.then(myNetworks).then(setSummaries, report);

  return (
    <div class="my-networks">
      <div class="row">
        <h2>My networks</h2>
        {hasNetwork.value && (
          <Button
            help="Make a copy of the open network, with its training, and open the copy."
            onClick={() => copyNetwork().then(close, report)}
          >
            Copy this one
          </Button>
        )}
        <Button
          help="Start with a ready-made network. The others stay in this list."
          onClick={() => createNetwork().then(close, report)}
        >
          New network
        </Button>
        <Button
          help="Open a Chalknet file that was exported, here or elsewhere."
          onClick={() => picker.current?.click()}
        >
          Import
        </Button>
        <input
          ref={picker}
          hidden
          type="file"
          accept=".json"
          onChange={({ currentTarget }) => {
            const file = currentTarget.files?.[0];
            currentTarget.value = "";
            if (file) importNetwork(file).then(close, report);
          }}
        />
      </div>
      <TextInput
        class="playground-link"
        label="Playground link"
        placeholder="Paste a TensorFlow Playground link, and press Enter"
        help="Open a new network with that link's settings and hidden controls."
        value=""
        onChange={(typed) => typed.trim() && importPlayground(typed).then(close, report)}
      />
      {followed && (
        <Button
          class="quiet"
          help="Watch the network that the open one is a copy of."
          onClick={() => {
            open(followed);
            close();
          }}
        >
          Follow the original again
        </Button>
      )}
      {summaries?.length === 0 && <p class="note">This browser has no networks of its own yet.</p>}
      <ul>
        {summaries?.map((summary) => (
          <Row key={summary.id} {...{ summary, close, change }} />
        ))}
      </ul>
    </div>
  );
}
