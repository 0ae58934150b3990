import type { NodeRecord, StateRecord } from "../store/protocol";

export const hasNumber = ({ value, interval }: Pick<StateRecord, "value" | "interval">): boolean =>
  value != null || interval != null;

/** Either every state has a number or none has. */
export const isNumeric = ({ states: [first] }: NodeRecord): boolean =>
  first !== undefined && hasNumber(first);

const MOST_IN_OPEN_ENDS = 0.1;

/**
 * Of a numeric node's bars. Cases lie evenly in an interval; an open one is its finite end.
 * With much in two open ends, as in bins from data, any figure would be made up, so there is none.
 */
export function moments({ states }: NodeRecord, marginal: ArrayLike<number>) {
  const open = states.flatMap(({ interval }, i) =>
    interval?.includes(null) ? [marginal[i] ?? 0] : [],
  );
  if (open.length === 2 && open.reduce((a, b) => a + b) > MOST_IN_OPEN_ENDS) return undefined;
  const parts = states.map(({ value, interval }, i) => {
    const low = value ?? interval?.[0] ?? interval?.[1] ?? 0;
    const high = interval?.[1] ?? low;
    return { share: marginal[i] ?? 0, middle: (low + high) / 2, width: high - low };
  });
  let [mean, variance] = [0, 0];
  for (const { share, middle } of parts) mean += share * middle;
  for (const { share, middle, width } of parts) {
    variance += share * ((middle - mean) ** 2 + width ** 2 / 12);
  }
  return { mean, deviation: Math.sqrt(variance) };
}
