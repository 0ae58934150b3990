import { cellText, clamp, fittedReal, run } from "../shared/numbers";
import { counted, grouped } from "../shared/wording";
import { nodes } from "../store/model";
import { combination, rowCount, type Sheet } from "../table/sheet";

const MOST_CELLS = 1200;
/** Shared among the nodes, so that a large model's report stays quick to open and fit to print. */
const REPORT_ROWS = 12_000;
/** As many columns of numbers as fit across a page. More states go on in another band. */
const BAND = 8;

export function ReportTable({
  sheet,
  title,
  whole,
}: {
  sheet: Sheet;
  title: string;
  /** No row is left out. */
  whole?: boolean;
}) {
  const { given, own } = sheet;
  const count = rowCount(sheet);
  const share = clamp(Math.floor(REPORT_ROWS / nodes.value.size), 12, 120);
  const most = whole ? count : clamp(Math.floor(MOST_CELLS / own.states.length), 1, share);
  const rows = run(0, Math.min(count, most));
  const width = Math.max(4, BAND - Math.max(0, given.length - 2));
  const bands = run(0, Math.ceil(own.states.length / width)).map((band) => band * width);
  const text = (row: number, state: number) => {
    const value = sheet.value({ row, state });
    if (value === null) return "–";
    return sheet.utilities ? fittedReal(value, 16) : cellText(value, true, sheet.digits);
  };
  return (
    <>
      {bands.map((first) => {
        const states = own.states.slice(first, first + width);
        return (
          <table key={first}>
            <caption>
              {title}
              {!sheet.utilities && " (%)"}
              {first > 0 && ", continued"}
            </caption>
            <thead>
              <tr>
                {given.map(({ id, label }) => (
                  <th key={id}>{label}</th>
                ))}
                {states.map(({ id, label }) => (
                  <th key={`own ${id}`} class="figure">
                    {label}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr key={row}>
                  {combination(sheet, row).map(({ label }, at) => (
                    <td key={`given ${at}`}>{label}</td>
                  ))}
                  {states.map(({ id }, at) => (
                    <td key={id} class="figure">
                      {text(row, first + at)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        );
      })}
      {rows.some((row) => sheet.mark(row)) && (
        <p class="aside">
          A row of dashes is unfilled, and counts as {sheet.utilities ? "0" : "uniform"}.
        </p>
      )}
      {rows.length < count && (
        <p class="aside">
          The table has {counted(count, "row")}. The last {grouped(count - rows.length)} are left
          out.
        </p>
      )}
    </>
  );
}
