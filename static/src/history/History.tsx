import "../styles/history.css";
import "../styles/switch.css";
import { baseline } from "./comparing";
import { DifferenceList } from "./DifferenceList";
import { section } from "./listing";
import { Revisions } from "./Revisions";
import { Trace } from "./Trace";

function Section() {
  if (section.value !== "Revisions") return <Trace />;
  return baseline.value === null ? <Revisions /> : <DifferenceList before={baseline.value} />;
}

export function History() {
  return (
    <section class="analysis tab-body" aria-label="History">
      <div class="switch">
        {(["Revisions", "Trace a belief"] as const).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={section.value === name}
            onClick={() => {
              section.value = name;
            }}
          >
            {name}
          </button>
        ))}
      </div>
      <Section />
    </section>
  );
}
