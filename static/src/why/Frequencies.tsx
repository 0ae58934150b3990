import { Icons, inHundred } from "../analyses/Icons";
import { settled } from "../shared/figures";
import { grouped } from "../shared/wording";
import { label } from "../store/model";
import type { Explained } from "./explained";

function sentence({ frequencies, after, target, observations, interventions }: Explained): string {
  const claim = `${label(target.node)} is ${label(target.state)}`;
  const share = inHundred(settled(after));
  if (!frequencies) {
    const uncounted = observations.some(({ kind }) => kind === "held" || kind === "likelihood");
    const reason = uncounted
      ? "An unreliable report or a held probability picks out no cases to count."
      : "The cases are too rare to count.";
    return `Of cases like this one, ${claim} in ${share}. ${reason}`;
  }
  const { cases, with_findings, with_state } = frequencies;
  const all = `Of ${grouped(cases)} cases${interventions.length ? " with this intervention" : ""}`;
  if (observations.length === 0) return `${all}, ${claim} in about ${grouped(with_state)}.`;
  const these = observations.length === 1 ? "this finding" : "these findings";
  return `${all}, ${grouped(with_findings)} have ${these}. In ${grouped(with_state)} of those, ${claim}: ${share}.`;
}

export function Frequencies(why: Explained) {
  return (
    <section aria-label="In natural frequencies">
      <h3>In natural frequencies</h3>
      <p>{sentence(why)}</p>
      <Icons p={why.after} />
    </section>
  );
}
