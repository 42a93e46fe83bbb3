import { networkId, spec } from "../state/network";
import { CopyButton } from "./controls/CopyButton";

/** The view-only link, and what it gives away. */
export function Share() {
  const link = `${location.origin}/n/${networkId.value}`;
  return (
    <div class="form share">
      <h3>This network's link</h3>
      <div class="row">
        <input
          type="text"
          readOnly
          aria-label="Link"
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        <CopyButton text={link} help="Put the link on the clipboard." />
      </div>
      <p>
        Whoever has it can watch and copy this network, but not change it.{" "}
        <b>
          They can also see its data
          {spec.value.data.table && ": your whole table, with the columns that are left out"}.
        </b>
      </p>
    </div>
  );
}
