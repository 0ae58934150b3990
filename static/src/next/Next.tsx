import { useState } from "preact/hooks";
import { Answered } from "../analyses/Answered";
import { DownloadCsv } from "../analyses/DownloadCsv";
import { names, nodeLabel, nodeNamed } from "../analyses/named";
import { TargetPicker } from "../analyses/TargetPicker";
import { about, type Target, target, targetText } from "../analyses/target";
import { useMarks } from "../canvas/marks";
import { hasDecisions, hasUtilities } from "../decisions/readings";
import { percent } from "../shared/figures";
import { Switch } from "../shared/Switch";
import { gesture } from "../shared/touch";
import { grouped } from "../shared/wording";
import type { Ranking } from "../store/answerTypes";
import { findingList } from "../store/findings";
import { label } from "../store/model";
import { useAnswer } from "../store/questions";
import { ByValue } from "./ByValue";
import { CandidateRow, CostSwitch, inBits } from "./CandidateRow";
import { costsInUse } from "./costs";
import { leaders } from "./leaders";
import { byUtility } from "./opening";

const [FIRST_SHOWN, MORE_SHOWN] = [8, 24];

function sentence({ probability, entropy, candidates }: Ranking, subject: Target): string {
  const [best] = candidates;
  if (!entropy)
    return `${label(subject.node)} is already certain, so there is nothing to find out.`;
  if (!best?.bits) return `No node that is left can tell you more about ${label(subject.node)}.`;
  const worth = candidates.some(({ cost }) => cost !== null) ? " for its cost" : "";
  return (
    `${nodeLabel(best.node)} tells most${worth}. It could take “${targetText(subject)}” from ` +
    `${percent(probability)} down to ${percent(best.low)} or up to ${percent(best.high)}.`
  );
}

function fileRows({ candidates }: Ranking, subject: Target): (string | number)[][] {
  const ends = ["Lowest", "Highest"].map((end) => `${end} chance of ${targetText(subject)}`);
  return [
    ["Node", "Bits", ...ends, "Variance reduction", "Cost"],
    ...candidates.map(({ node, bits, low, high, variance_reduction, cost }) =>
      [nodeLabel(node), bits, low, high, variance_reduction, cost].map((value) => value ?? ""),
    ),
  ];
}

function Candidates({ ranking, subject }: { ranking: Ranking; subject: Target }) {
  const [most, setMost] = useState(FIRST_SHOWN);
  const [sought, setSought] = useState("");
  const { candidates, entropy, probability } = ranking;
  const matching = candidates.filter(({ node }) =>
    nodeLabel(node).toLowerCase().includes(sought.trim().toLowerCase()),
  );
  return (
    <>
      <p>{sentence(ranking, subject)}</p>
      {entropy > 0 && candidates.length > 0 && (
        <p class="muted">
          {gesture("Click what you find.")} To be sure of {label(subject.node)} takes{" "}
          {inBits(entropy)}.
        </p>
      )}
      {(candidates.length > FIRST_SHOWN || sought) && (
        <input
          class="input"
          type="search"
          aria-label="Filter the ranking"
          placeholder="Filter by name"
          value={sought}
          onInput={(event) => setSought(event.currentTarget.value)}
        />
      )}
      <ol class="candidates" aria-label="Nodes to observe" tabIndex={-1}>
        {matching.slice(0, most).map((each) => {
          const record = nodeNamed(each.node);
          return (
            record && <CandidateRow key={record.id} {...each} record={record} now={probability} />
          );
        })}
      </ol>
      {matching.length > most && (
        <button type="button" class="link" onClick={() => setMost(most + MORE_SHOWN)}>
          Show more of the {grouped(matching.length)}
        </button>
      )}
      <DownloadCsv name="find-out-next" rows={() => fileRows(ranking, subject)} />
    </>
  );
}

/** A decision is chosen, not found out. */
const observable = (ranking: Ranking): Ranking => ({
  ...ranking,
  candidates: ranking.candidates.filter(({ node }) => nodeNamed(node)?.kind !== "decision"),
});

function ByInformation() {
  const subject = target.value;
  const question = subject ? ({ type: "information", ...about(subject) } as const) : null;
  const answer = useAnswer(question, findingList(), names.value, { costs: costsInUse.value });
  const current = answer.pending || !answer.result ? undefined : observable(answer.result);
  useMarks(() => {
    const telling = current?.candidates.filter(({ bits }) => bits > 0) ?? [];
    return { cards: leaders(telling.map(({ node, bits }) => [node, inBits(bits)])) };
  }, [answer.pending, answer.result]);
  return (
    <>
      <TargetPicker />
      {subject && (
        <>
          <CostSwitch />
          <Answered answer={answer}>
            {(ranking) => <Candidates ranking={observable(ranking)} subject={subject} />}
          </Answered>
        </>
      )}
    </>
  );
}

export function Next() {
  if (!hasDecisions.value || !hasUtilities.value) return <ByInformation />;
  return (
    <>
      <Switch names={["Worth to decisions", "What drives a node"]} first={byUtility} />
      {byUtility.value ? <ByValue /> : <ByInformation />}
    </>
  );
}
