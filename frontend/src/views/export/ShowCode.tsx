import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { about, answer, client, type Schemas } from "../../api/client";
import { networkId, report } from "../../state/network";
import { Button } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";

const LANGUAGES = { python: "Python", curl: "curl" };

/** The open network's set-up as a script. */
export function ShowCode({ close }: { close(): void }) {
  const ref = useRef<HTMLDialogElement>(null);
  const [code, setCode] = useState<Schemas["SetUp"] | null>(null);
  const [language, setLanguage] = useState<keyof typeof LANGUAGES>("python");
  useLayoutEffect(() => ref.current?.showModal(), []);
  useEffect(() => {
    answer(client.GET("/api/networks/{id}/code", about(networkId.value))).then(setCode, (error) => {
      report(error);
      ref.current?.close();
    });
  }, []);
  const text = code?.[language] ?? "";

  return (
    <dialog class="show-code" ref={ref} aria-label="This set-up as code" onClose={close}>
      <div class="row tabs">
        <h2>This set-up as code</h2>
        {Object.entries(LANGUAGES).map(([name, label]) => (
          <Button
            key={name}
            class="quiet view"
            help={`Make and train this network with ${label}.`}
            pressed={name === language}
            onClick={() => setLanguage(name as typeof language)}
          >
            {label}
          </Button>
        ))}
        <CopyButton key={language} text={text} help="Put the script on the clipboard." />
        <Button class="quiet" label="Close" help="Close this." onClick={close}>
          ×
        </Button>
      </div>
      <textarea readOnly wrap="off" aria-label="Code" value={text} />
    </dialog>
  );
}
