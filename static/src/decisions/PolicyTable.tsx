import { useState } from "preact/hooks";
import { nodeLabel, nodeNamed, stateLabel } from "../analyses/named";
import { percent } from "../shared/figures";
import { counted } from "../shared/wording";
import type { Policy } from "../store/answerTypes";
import { label } from "../store/model";
import { policyInWords } from "./sentences";
import { utilityText } from "./wording";

const ROWS_AT_A_TIME = 60;
const NARROW_PARENTS = 2;

const optionsIn = ({ decision }: Policy) => nodeNamed(decision)?.states ?? [];

export function policyRows(policy: Policy): (string | number)[][] {
  const { decision, parents, rows } = policy;
  const options = optionsIn(policy).map((option) => `Expected utility of ${label(option)}`);
  return [
    [...parents.map(nodeLabel), nodeLabel(decision), "Probability", ...options],
    ...rows.map(({ states, best, probability, utilities }) => [
      ...parents.map((parent, at) => stateLabel(parent, states[at] ?? "")),
      stateLabel(decision, best),
      probability,
      ...utilities.map((value) => value ?? ""),
    ]),
  ];
}

interface Props {
  policy: Policy;
  /** For a narrow panel, which has no room for the options' utilities. */
  brief?: boolean;
  /** For paper, where no more rows can be asked for. */
  printed?: boolean;
}

export function PolicyTable({ policy, brief, printed }: Props) {
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  const { decision, parents, rows } = policy;
  const options = brief ? [] : optionsIn(policy);
  const shown = rows.slice(0, most);
  const words = policyInWords(policy);
  // In a narrow panel the words do alone, unless a table both adds to them and fits.
  const tabled = !brief || !words || (parents.length > 0 && parents.length <= NARROW_PARENTS);
  const hidden = policy.rows_left_out + (printed ? rows.length - shown.length : 0);
  return (
    <>
      {words && <p class="policy-words">{words}</p>}
      {tabled && (
        <div class={printed ? "policy" : "figures policy"} tabIndex={printed ? undefined : 0}>
          <table aria-label={`Policy for ${nodeLabel(decision)}`}>
            <thead>
              <tr>
                {parents.map((parent) => (
                  <th key={parent}>{nodeLabel(parent)}</th>
                ))}
                <th>Choose</th>
                <th class="figure">Arises</th>
                {options.map((option) => (
                  <th key={option.id} class="figure">
                    Utility of {label(option)}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map(({ states, probability, utilities, best }, row) => (
                <tr key={row}>
                  {parents.map((parent, at) => (
                    <th key={parent} scope="row">
                      {stateLabel(parent, states[at] ?? "")}
                    </th>
                  ))}
                  <td class="choice">{stateLabel(decision, best)}</td>
                  <td class="figure">{percent(probability)}</td>
                  {options.map(({ id, name }, at) => (
                    <td key={id} class={name === best ? "figure best" : "figure"}>
                      {utilityText(utilities[at] ?? Number.NaN)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
          {!printed && rows.length > most && (
            <button type="button" class="link" onClick={() => setMost(most + 4 * ROWS_AT_A_TIME)}>
              Show more of the {counted(rows.length, "row")}
            </button>
          )}
        </div>
      )}
      {hidden > 0 && <p class="muted aside">Left out: {counted(hidden, "situation")}.</p>}
    </>
  );
}
