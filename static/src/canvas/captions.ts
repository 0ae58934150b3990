/** What a card says about its node, beyond names and bars. */

import { utilityText } from "../decisions/wording";
import { isNumeric, moments } from "../shared/moments";
import { pastTie } from "../shared/numbers";
import { errorsOf, marginalOf } from "../store/beliefs";
import type { NodeRecord } from "../store/protocol";

/** Nothing for a chance node with a plain table, unless it is locked. */
export const kindOf = (node: NodeRecord): string =>
  [kindWord(node), node.locked && "locked"].filter(Boolean).join(", ");

function kindWord({ kind, weight, distribution: { type }, states }: NodeRecord): string {
  if (kind === "utility" && weight !== 1) return `weight ${utilityText(weight)}`;
  if (kind !== "chance") return kind;
  if (type === "noisy_max") return states.length === 2 ? "noisy-OR" : "noisy-MAX";
  return type === "table" ? "" : type;
}

export function meanOf(node: NodeRecord): string {
  const marginal = isNumeric(node) && marginalOf(node);
  return marginal ? meanText(node, marginal, errorsOf(node)?.some(Boolean)) : "";
}

/** A numeric node's mean ± standard deviation, both to the deviation's third digit. */
export function meanText(node: NodeRecord, marginal: ArrayLike<number>, sampled?: boolean): string {
  const found = moments(node, marginal);
  if (!found) return "open-ended";
  const { mean, deviation } = found;
  const power = (value: number) => Math.floor(Math.log10(Math.abs(value)));
  const written = (value: number, digits: number) => {
    const rounded = digits < 1 ? 0 : Number(pastTie(value).toPrecision(Math.min(6, digits)));
    const plain = rounded === 0 || (power(rounded) > -5 && power(rounded) < 9);
    return plain
      ? rounded.toLocaleString("en", { maximumFractionDigits: 12 })
      : rounded.toExponential();
  };
  const digits = deviation ? 3 + power(mean) - power(deviation) : 6;
  return `${sampled ? "≈" : ""}${written(mean, digits)} ± ${written(deviation, 3)}`;
}
