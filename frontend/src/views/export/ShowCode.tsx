import { useEffect, useState } from "preact/hooks";
import { about, answer, client, type Schemas } from "../../api/client";
import { networkId, report } from "../../state/network";
import { Button } from "../controls/Button";
import { CopyButton } from "../controls/CopyButton";
import { Dialog } from "../controls/Dialog";

const LANGUAGES = { python: "Python", curl: "curl" };

/** The open network's set-up as a script. */
export function ShowCode({ close }: { close(): void }) {
  const [code, setCode] = useState<Schemas["SetUp"] | null>(null);
  const [language, setLanguage] = useState<keyof typeof LANGUAGES>("python");
  useEffect(() => {
    answer(client.GET("/api/networks/{id}/code", about(networkId.value))).then(setCode, (error) => {
      report(error);
      close();
    });
  }, []);
  const text = code?.[language] ?? "";

  return (
    <Dialog
      class="show-code"
      label="This set-up as code"
      close={close}
      tabs={
        <>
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
        </>
      }
    >
      <textarea readOnly wrap="off" aria-label="Code" value={text} />
    </Dialog>
  );
}
