import { variables } from "../decisions/readings";
import { counted } from "../shared/wording";
import { label } from "../store/model";
import { findNode, unrolled } from "../store/steps";
import { Bins } from "./Bins";
import { dataset } from "./datasets";
import { type Column, type Correction, needsMark, type Use, type Value } from "./matching";
import {
  addNewNodes,
  amend,
  correct,
  corrections,
  fitsModel,
  isCurrent,
  previewing,
  rematch,
} from "./previewing";

type Props = { column: Column; columns: Column[] };

/** An option that names a state or a node starts with "=", so none is taken for this. */
const MISSING = "missing";
const MOST_OFFERS = 3;

const isOutside = ({ value, status }: Value): boolean => status === "unmatched" && /\d/.test(value);

function UseField({ column, columns }: Props) {
  const keyOf = ({ use, node }: Pick<Correction, "use" | "node">) =>
    use === "node" || (use === "new" && findNode(node ?? "")) ? `=${node}` : `${use}`;
  const asked = corrections.value.get(column.name);
  function choose(key: string): void {
    const wanted: Correction = key.startsWith("=")
      ? { use: "node", node: key.slice(1) }
      : { use: key as Use };
    // A node has one column, and so have the case counts.
    const sole = wanted.use === "node" || wanted.use === "weight";
    const rivals = columns.filter((other) => sole && other !== column && keyOf(other) === key);
    correct([
      ...rivals.map(({ name }): [string, Correction] => [name, { use: "ignore" }]),
      [column.name, wanted],
    ]);
  }
  const alike = !asked?.use && findNode(column.resembles ?? "");
  return (
    <>
      <label class="option">
        <span>This column is</span>
        <select
          class="input"
          value={keyOf(asked?.use && !previewing.result.value ? asked : column)}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          <option value="new">A new node</option>
          {column.numeric && <option value="weight">The number of cases in each row</option>}
          <option value="ignore">Ignored</option>
          <optgroup label="A node of the model">
            {unrolled(variables.value).map((node) => (
              <option key={node.id} value={`=${node.id}`}>
                {label(node)}
              </option>
            ))}
          </optgroup>
        </select>
      </label>
      {alike && (
        <div class="buttons">
          <button type="button" class="button primary" onClick={() => choose(`=${alike.id}`)}>
            Match it to {label(alike)}
          </button>
        </div>
      )}
    </>
  );
}

/** The name and the label of each state that a value can be given. */
function statesFor({ use, node, values, cuts }: Column): [string, string][] {
  if (use === "node") return findNode(node ?? "")?.states.map((s) => [s.name, label(s)]) ?? [];
  const names = values.flatMap(({ value, state }) => state ?? (cuts ? [] : value));
  return [...new Set(names)].map((name) => [name, name]);
}

function Values({ column }: { column: Column }) {
  const { name, use, cuts, distinct } = column;
  // The histogram tells of the numbers that fall in a bin.
  const values = column.values.filter(({ status }) => !cuts || status !== "matched");
  if (values.length === 0) return null;
  const matches = use === "node" || use === "new";
  const states = statesFor(column);
  const given = corrections.value.get(name)?.values ?? {};
  const keyOf = (state: string | null) => (state === null ? MISSING : `=${state}`);
  return (
    <div class="figures">
      <table aria-label={`Values of ${name}`}>
        <thead>
          <tr>
            <th>Value</th>
            <th class="figure">Cells</th>
            <th class="figure">First in row</th>
            {matches && <th>State</th>}
          </tr>
        </thead>
        <tbody>
          {values.map(({ value, count, line, state, status }) => {
            const asked = !previewing.result.value && Object.hasOwn(given, value);
            const unmatched = matches && status === "unmatched" && !asked;
            // A value that was merged into another can become a state again.
            const own = use === "new" && !cuts && value && !states.some(([each]) => each === value);
            return (
              <tr key={value} class={unmatched ? "unmatched" : undefined}>
                <th scope="row">
                  {value === value.trim()
                    ? value || <span class="muted">(blank)</span>
                    : `“${value}”`}
                </th>
                <td>{count.toLocaleString("en")}</td>
                <td>{line}</td>
                {matches && (
                  <td>
                    <select
                      class="input"
                      aria-label={`State for ${value || "blank cells"}`}
                      value={unmatched ? "" : keyOf(asked ? (given[value] ?? null) : state)}
                      onChange={({ currentTarget: { value: key } }) =>
                        amend(name, {
                          values: { ...given, [value]: key === MISSING ? null : key.slice(1) },
                        })
                      }
                    >
                      {unmatched && <option value="">No match</option>}
                      {[...states, ...(own ? [[value, value]] : [])].map(([each, text]) => (
                        <option key={each} value={`=${each}`}>
                          {text}
                        </option>
                      ))}
                      <option value={MISSING}>(missing)</option>
                    </select>
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
      {!cuts && distinct > values.length && (
        <p class="muted">
          These are {values.length} of {counted(distinct, "value")}.
        </p>
      )}
    </div>
  );
}

/** A file tends to have one way of saying "not recorded", in all of its columns. */
function MissingEverywhere({ column, columns }: Props) {
  const missing = dataset.value?.matching?.missing ?? [];
  const lost = ({ values }: Column) =>
    values.filter(({ status }) => status === "unmatched").map(({ value }) => value);
  const elsewhere = new Set(columns.filter((other) => other !== column).flatMap(lost));
  const common = lost(column).filter((value) => elsewhere.has(value) && !missing.includes(value));
  const used = missing.filter((value) => column.values.some((each) => each.value === value));
  return (
    <>
      {common.slice(0, MOST_OFFERS).map((value) => (
        <div class="buttons" key={value}>
          <button
            type="button"
            class="button"
            onClick={() => rematch({ missing: [...missing, value] })}
          >
            “{value}” means missing in every column
          </button>
        </div>
      ))}
      {used.map((value) => (
        <p class="muted" key={value}>
          “{value}” counts as missing in every column.{" "}
          <button
            type="button"
            class="link"
            onClick={() => rematch({ missing: missing.filter((each) => each !== value) })}
          >
            Take that back
          </button>
        </p>
      ))}
    </>
  );
}

/** Numbers in another unit would fit without complaint, and all fall in one interval. */
function Intervals({ node, state_counts: counts }: Column) {
  return (
    <div class="figures">
      <table aria-label="Cells in each interval">
        <thead>
          <tr>
            <th>Its numbers fall in</th>
            <th class="figure">Cells</th>
          </tr>
        </thead>
        <tbody>
          {findNode(node ?? "")?.states.map((state, at) => (
            <tr key={state.id}>
              <th scope="row">{label(state)}</th>
              <td>{counts[at]?.toLocaleString("en")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function DecimalMark(column: Column) {
  const mark = dataset.value?.matching?.decimal;
  if (!mark && !needsMark(column)) return null;
  return (
    <label class="option">
      <span>
        Decimal mark <small class="term">In the whole file</small>
      </span>
      <select
        class="input"
        value={mark ?? ""}
        onChange={({ currentTarget }) =>
          rematch({ decimal: (currentTarget.value || null) as typeof mark })
        }
      >
        <option value="">Guess it</option>
        <option value=".">A point, as in 1,234.5</option>
        <option value=",">A comma, as in 1.234,5</option>
      </select>
    </label>
  );
}

export function ColumnForm({ column, columns }: Props) {
  const { name, use, distinct, missing, unmatched, reason } = column;
  return (
    <section class="column-form" aria-label={`Column ${name}`}>
      <h3>
        {name}
        <small class="term">
          {counted(distinct, "different value")}, {counted(missing, "missing cell")}
        </small>
      </h3>
      <UseField column={column} columns={columns} />
      {use === "new" && fitsModel.value && !column.resembles && (
        <p>
          It is left out until it has a node.{" "}
          <button
            type="button"
            class="link"
            disabled={!isCurrent.value}
            onClick={() => addNewNodes([column])}
          >
            Add this node
          </button>
        </p>
      )}
      {reason && <p>{reason}</p>}
      <DecimalMark {...column} />
      {unmatched > 0 && (
        <p class="refusal">
          No state matches {counted(unmatched, "cell")}. Give each value a state, or call it
          missing.
          {use === "node" &&
            column.cuts &&
            column.values.some(isOutside) &&
            " For numbers beyond the node's intervals, widen those under Numbers in its panel."}
        </p>
      )}
      <MissingEverywhere column={column} columns={columns} />
      {use === "new" && column.histogram && <Bins column={column} columns={columns} />}
      {use === "node" && column.cuts && <Intervals {...column} />}
      <Values column={column} />
    </section>
  );
}
