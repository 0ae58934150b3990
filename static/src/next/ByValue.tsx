/** The ranking by value of information, in units of utility. */

import { useState } from "preact/hooks";
import { Answered } from "../analyses/Answered";
import { DownloadCsv } from "../analyses/DownloadCsv";
import { names, nodeLabel, nodeNamed } from "../analyses/named";
import { useMarks } from "../canvas/marks";
import { exceeds, LOCAL_OPTIMUM, utilityText } from "../decisions/wording";
import { grouped, listed } from "../shared/wording";
import type { Values, Worth } from "../store/answerTypes";
import { findingList } from "../store/findings";
import { useAnswer } from "../store/questions";
import { Answers, Cost, CostSwitch, Name } from "./CandidateRow";
import { costsInUse, prices } from "./costs";

import { leaders } from "./leaders";

const SHOWN = 12;

const pays = ({ value, cost }: Worth) => exceeds(value, cost ?? 0);

function sentence({ expected_utility, candidates }: Values): string {
  const [best] = candidates;
  if (!candidates.some(({ value }) => exceeds(value, 0)))
    return "Nothing that is left to find out would change what you should do.";
  if (!best || !pays(best)) return "Nothing that is left to find out is worth its cost.";
  const after = utilityText(expected_utility + best.value - (best.cost ?? 0));
  return (
    `Knowing ${nodeLabel(best.node)} before deciding ${nodeLabel(best.before)} is worth up to ` +
    `${utilityText(best.value)}. It takes the expected utility from ` +
    `${utilityText(expected_utility)} to ${after}${best.cost ? ", after its cost" : ""}.`
  );
}

function Row({ worth, most }: { worth: Worth; most: number }) {
  const { value, cost, before } = worth;
  const node = nodeNamed(worth.node);
  if (!node) return null;
  return (
    <li>
      <Name node={node} />
      <span class="bits">worth {utilityText(value)}</span>
      <span class="reach" aria-hidden>
        <span style={{ left: 0, width: `${(100 * Math.max(0, value)) / most}%` }} />
        {cost ? <i style={{ left: `${100 * Math.min(1, cost / most)}%` }} /> : null}
      </span>
      <span class="muted">{cost ? `${utilityText(value - cost)} net` : ""}</span>
      <span class="whole muted">
        <span class="ellipsis">if known before {nodeLabel(before)}</span>
      </span>
      <div class="whole">
        <Answers node={node} />
        {prices.value.used && <Cost node={node} usual={0} />}
      </div>
    </li>
  );
}

function Ranked({ values }: { values: Values }) {
  const [count, setCount] = useState(SHOWN);
  const { candidates, optimal } = values;
  const most = Math.max(Number.MIN_VALUE, ...candidates.map(({ value }) => value));
  const useful = candidates.filter(({ value }) => exceeds(value, 0));
  const idle = candidates
    .filter((each) => !useful.includes(each))
    .map(({ node }) => nodeLabel(node));
  const rows = () => [
    ["Node", "Value of information", "Known before", "Cost"],
    ...candidates.map((each) => [
      nodeLabel(each.node),
      each.value,
      nodeLabel(each.before),
      each.cost ?? "",
    ]),
  ];
  return (
    <>
      <p>{sentence(values)}</p>
      {!optimal && <p class="table-draft">{LOCAL_OPTIMUM}</p>}
      <ol class="candidates" aria-label="Nodes to observe" tabIndex={-1}>
        {useful.slice(0, count).map((each) => (
          <Row key={each.node} worth={each} most={most} />
        ))}
      </ol>
      {useful.length > count && (
        <button type="button" class="link" onClick={() => setCount(count + 2 * SHOWN)}>
          Show more of the {grouped(useful.length)}
        </button>
      )}
      {useful.length > 0 && idle.length > 0 && (
        <p class="muted">
          None of these, alone, would change what you should do: {listed(idle, SHOWN)}.
        </p>
      )}
      <DownloadCsv name="value-of-information" rows={rows} />
    </>
  );
}

export function ByValue() {
  const answer = useAnswer({ type: "value" }, findingList(), names.value, {
    costs: costsInUse.value,
  });
  const current = answer.pending ? undefined : answer.result;
  useMarks(() => {
    const best = current?.candidates.filter(pays) ?? [];
    return { cards: leaders(best.map(({ node, value }) => [node, `worth ${utilityText(value)}`])) };
  }, [current]);
  return (
    <>
      <CostSwitch />
      <Answered answer={answer}>{(values) => <Ranked values={values} />}</Answered>
    </>
  );
}
