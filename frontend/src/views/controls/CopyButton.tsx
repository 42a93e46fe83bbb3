import { useState } from "preact/hooks";
import { report } from "../../state/network";
import { Button } from "./Button";

/** Browsers offer the clipboard only on secure addresses. Elsewhere the text can still be selected. */
export function CopyButton({ text, help }: { text: string; help: string }) {
  const [copied, setCopied] = useState(false);
  if (!navigator.clipboard) return null;
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(true), report);
  return (
    <Button help={help} onClick={copy}>
      {copied ? "Copied" : "Copy"}
    </Button>
  );
}
