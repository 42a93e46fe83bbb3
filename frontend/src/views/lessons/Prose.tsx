/** A lesson's text, with **bold** and `code`. A blank line begins a paragraph, and the rest is text. */
export function Prose({ text = "" }: { text?: string }) {
  return text
    .split(/\n\s*\n/)
    .filter(Boolean)
    .map((paragraph, at) => (
      <p key={at}>
        {paragraph.split(/(\*\*.+?\*\*|`.+?`)/s).map((part, index) => {
          if (index % 2 === 0) return part;
          return part.startsWith("`") ? (
            <code key={index}>{part.slice(1, -1)}</code>
          ) : (
            <b key={index}>{part.slice(2, -2)}</b>
          );
        })}
      </p>
    ));
}
