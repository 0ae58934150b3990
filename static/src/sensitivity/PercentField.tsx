import { useState } from "preact/hooks";
import { exactText, InputError, parsePercent } from "../shared/numbers";
import { Refusal } from "../shared/Refusal";
import { TextField } from "../shared/TextField";

interface Props {
  label: string;
  value: number | null;
  /** Null for an emptied field. It may throw an `InputError`. */
  set: (value: number | null) => void;
}

export function PercentField({ label, value, set }: Props) {
  const [fault, setFault] = useState("");
  async function commit(text: string): Promise<void> {
    try {
      set(text ? parsePercent(text) : null);
      setFault("");
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      setFault(error.message);
    }
  }
  const text = value === null ? "" : exactText(value, true);
  return (
    <>
      <TextField stays label={label} value={text} onCommit={commit} />%<Refusal>{fault}</Refusal>
    </>
  );
}
