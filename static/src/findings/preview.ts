import { findingList, placeOf, withStep } from "../store/findings";
import type { Finding, NodeRecord } from "../store/protocol";
import { useAnswer } from "../store/questions";
import { idAt } from "../store/steps";

/** The marginals of `shown`, were this finding to join the others. */
export function usePreview(shown: NodeRecord[], finding: Finding | undefined) {
  const others = findingList().filter((other) => placeOf(other) !== idAt(finding?.node ?? ""));
  const question = { type: "preview", nodes: shown.map(({ id }) => idAt(id)) } as const;
  return useAnswer(finding ? question : null, finding ? [...others, withStep(finding)] : []);
}
