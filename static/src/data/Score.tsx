import { computed, signal } from "@preact/signals";
import { NodePicker } from "../analyses/NodePicker";
import { counted } from "../shared/wording";
import { label, nodes } from "../store/model";
import { findNode, nodeAt } from "../store/steps";
import { DownloadButton } from "./DownloadButton";
import { JobView, StartButton } from "./JobView";
import { work } from "./jobs";
import { NoNodes } from "./NoNodes";
import { watchModel } from "./remembering";
import { Source } from "./Source";
import { Stepper } from "./Stepper";

const scoring = work<{ rows: number; impossible: number }>("score");
const { outdated } = watchModel("scored-models", scoring);
const picked = signal("");
const target = computed(() => nodeAt(picked.value || `${scoring.job.value?.request.target}`));

function pick(id: string): void {
  picked.value = id;
  scoring.forget();
}

export function Score() {
  if (nodes.value.size === 0) return <NoNodes />;
  const node = target.value;
  function start(): void {
    picked.value = node?.id ?? "";
    scoring.start({ target: picked.value });
  }
  return (
    <>
      <Source work={scoring} />
      <div class="option picking">
        <span>
          Predict <small class="term">Target</small>
        </span>
        <NodePicker name="Predict" value={node?.id ?? ""} pick={pick} />
      </div>
      <p class="muted">
        Each row gets the chance of every state, given its other cells. Its own value of the target
        is not used.
      </p>
      <div class="buttons">
        <StartButton work={scoring} disabled={!node} onClick={start}>
          Score every row
        </StartButton>
      </div>
      <JobView work={scoring}>
        {({ rows, impossible }, job) => {
          const scored = findNode(`${job.request.target}`);
          return (
            <>
              <p role="status">
                Scored {counted(rows, "row")}
                {scored && ` for ${label(scored)}`}.
                {impossible > 0 &&
                  ` ${counted(impossible, "row")} got no score, and the column Problem says why.`}
              </p>
              {outdated.value && <p class="caution">The model has changed since these scores.</p>}
              <DownloadButton job={job} name="scored" />
            </>
          );
        }}
      </JobView>
      <Stepper target={node} />
    </>
  );
}
