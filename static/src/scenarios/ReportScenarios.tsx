import { findingText } from "../findings/wording";
import { orderedScenarios } from "../store/model";
import { Bars } from "./Bars";
import { ticked } from "./matching";
import { type Comparison, withoutRepeat } from "./useComparison";

/** Every scenario in words, then the comparison as the Scenarios tab has it. */
export function ReportScenarios({ comparison }: { comparison: Comparison }) {
  if (orderedScenarios.value.length === 0) return null;
  return (
    <section aria-label="Scenarios">
      <h2>Scenarios</h2>
      {orderedScenarios.value.map(({ id, name, description, findings }) => (
        <div key={id}>
          <h3>{name}</h3>
          {description && <p class="prose">{description}</p>}
          <p>{findings.map(findingText).join("; ") || "No findings"}</p>
        </div>
      ))}
      {comparison.message ? (
        <p>{comparison.message}</p>
      ) : (
        ticked.value.length > 0 && <Bars comparison={withoutRepeat(comparison)} />
      )}
    </section>
  );
}
