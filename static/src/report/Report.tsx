import { Printer } from "lucide-preact";
import { createPortal } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { drawingAsSvg } from "../canvas/export";
import { extentOf, whole } from "../canvas/scene";
import { outcomes } from "../checks/outcomes";
import { ReportChecks } from "../checks/ReportChecks";
import { ReportSolution } from "../decisions/Solution";
import { useSolution } from "../decisions/useSolution";
import {
  describeChance,
  describeClash,
  describeFinding,
  describeSampling,
} from "../findings/wording";
import { ReportScenarios } from "../scenarios/ReportScenarios";
import { useComparison } from "../scenarios/useComparison";
import { counted } from "../shared/wording";
import { beliefs, problem } from "../store/beliefs";
import { entered } from "../store/findings";
import { model, nodes, orderedNodes } from "../store/model";
import { horizon } from "../store/steps";
import { describeView } from "../time/wording";
import { reportOpen } from "./opening";
import { Prose } from "./ReportNode";
import { useSections } from "./sections";

/** Beyond this, a card would be printed about three millimetres wide. */
const LARGEST_DRAWING = 12_000;

function close(): void {
  reportOpen.value = false;
}

function Findings() {
  const held = [...entered.value.keys()].map(describeFinding);
  const [chance, sampling] = [describeChance(), describeSampling()];
  const trouble = problem.value;
  return (
    <section>
      <h2>Findings</h2>
      {held.length === 0 && <p>None. The beliefs below are those before any finding.</p>}
      {held.map((text) => (
        <p key={text}>{text}</p>
      ))}
      {horizon.value > 0 && <p>{describeView()}</p>}
      {chance && <p class="aside">{chance}</p>}
      {sampling && <p>The beliefs are {sampling}.</p>}
      {trouble && "failure" in trouble && <p>{trouble.failure}</p>}
      {trouble && "clash" in trouble && (
        <p>
          {describeClash(trouble.clash)} {trouble.clash.map(describeFinding).join("; ")}
        </p>
      )}
    </section>
  );
}

function Drawing() {
  // An address for an image, in which nothing can run.
  const [address, setAddress] = useState("");
  const { width = 0, height = 0 } = extentOf(whole.value) ?? {};
  const fits = Math.max(width, height) <= LARGEST_DRAWING;
  useEffect(() => {
    if (fits)
      drawingAsSvg().then((svg) => setAddress(`data:image/svg+xml,${encodeURIComponent(svg)}`));
  }, [whole.value, beliefs.value]);
  if (!fits) {
    return (
      <p class="aside">The drawing is too large for a page. The File menu exports it as SVG.</p>
    );
  }
  return address && width ? (
    <img src={address} alt="The nodes and arcs, with their beliefs" />
  ) : null;
}

function OpenReport() {
  const [sections, gathered] = useSections();
  const comparison = useComparison();
  const solution = useSolution();
  const complete = gathered && !solution.pending && !comparison.pending && !outcomes.value.pending;
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const editor = document.getElementById("editor") as HTMLElement;
    editor.inert = true;
    root.current?.focus();
    return () => {
      editor.inert = false;
      opener?.focus();
    };
  }, []);
  const arcs = orderedNodes.value.reduce((count, { parents }) => count + parents.length, 0);
  return (
    <div
      ref={root}
      class="report"
      role="dialog"
      aria-modal
      aria-label="Report"
      tabIndex={-1}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.key === "Escape") close();
      }}
    >
      <div class="report-bar">
        <span role="status">{complete ? "Report" : "Gathering the tables…"}</span>
        <button type="button" class="button primary" disabled={!complete} onClick={() => print()}>
          <Printer size={15} /> Print or save as PDF
        </button>
        <button type="button" class="button" onClick={close}>
          Close
        </button>
      </div>
      {model.value && (
        <article>
          <h1>{model.value.name}</h1>
          <p class="aside">
            {counted(nodes.value.size, "node")}, {counted(arcs, "arc")} ·{" "}
            {new Date().toLocaleDateString("en-GB", { dateStyle: "long" })}
          </p>
          <Prose of={model.value} />
          <Drawing />
          <Findings />
          <ReportSolution answer={solution} />
          <ReportScenarios comparison={comparison} />
          <ReportChecks />
          {sections}
        </article>
      )}
    </div>
  );
}

/** It lies outside the editor, whose fixed frame would cut it to one printed page. */
export function Report() {
  return reportOpen.value ? createPortal(<OpenReport />, document.body) : null;
}
