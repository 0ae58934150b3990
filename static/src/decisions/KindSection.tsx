import { RealField } from "../node/RealField";
import { send } from "../store/commands";
import { canEdit } from "../store/model";
import type { NodeKind, NodeRecord } from "../store/protocol";
import { NODE_KINDS, setKind } from "./nodeKinds";

type Props = { node: NodeRecord };

function Weight({ node }: Props) {
  const save = (weight: number) => send({ type: "update_node", node: node.id, weight });
  return (
    <section>
      <h3>Weight {!canEdit.value && node.weight}</h3>
      {canEdit.value && <RealField label="Weight" value={node.weight} save={save} />}
      <small class="muted">The total is the sum of each utility times its weight.</small>
    </section>
  );
}

/** Whether the node is a chance node, a decision or a utility, and what goes with that. */
export function KindSection({ node }: Props) {
  const kinds = Object.keys(NODE_KINDS) as NodeKind[];
  return (
    <>
      {(canEdit.value || node.kind !== "chance") && (
        <section>
          {canEdit.value && (
            <fieldset class="node-kinds" aria-label="Type of node">
              {kinds.map((kind) => (
                <button
                  key={kind}
                  type="button"
                  class="button"
                  title={NODE_KINDS[kind].explanation}
                  aria-pressed={kind === node.kind}
                  onClick={() => setKind(node, kind)}
                >
                  {NODE_KINDS[kind].name}
                </button>
              ))}
            </fieldset>
          )}
          {node.kind !== "chance" && (
            <small class="muted">{NODE_KINDS[node.kind].explanation}</small>
          )}
        </section>
      )}
      {node.kind === "utility" && <Weight node={node} />}
    </>
  );
}
