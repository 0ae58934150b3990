import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { fitWhenPlaced } from "../layout/placement";
import { Modal } from "../shared/Modal";
import { Refusal } from "../shared/Refusal";
import { counted, grouped } from "../shared/wording";
import { label } from "../store/model";
import { notify } from "../store/notices";
import { previewOpen } from "../store/side";
import { findNode } from "../store/steps";
import { ColumnForm } from "./ColumnForm";
import { dataset } from "./datasets";
import { Notices } from "./JobView";
import { type Column, needsMark, type Preview } from "./matching";
import { addNewNodes, fitsModel, isCurrent, newColumns, pinMatched } from "./previewing";
import { Reading } from "./Reading";

function close(): void {
  // Only closing it, and not removing it, hands the focus back.
  document.querySelector<HTMLDialogElement>(".preview-dialog")?.close();
  previewOpen.value = false;
  pinMatched();
}

function describe({ use, node, cuts, reason, resembles }: Column): string {
  const alike = findNode(resembles ?? "");
  if (alike) return `Is it ${label(alike)}?`;
  if (use === "new" && fitsModel.value) return "Not in the model";
  if (use === "new" && reason) return "New node, with a doubt";
  if (use === "new") return cuts ? `New node, ${counted(cuts.length + 1, "bin")}` : "New node";
  const record = findNode(node ?? "");
  if (use === "node") return record ? `→ ${label(record)}` : "A node";
  return use === "weight" ? "Case counts" : "Ignored";
}

function trouble(column: Column): string {
  if (column.resembles) return "Check";
  if (column.use === "new" && fitsModel.value && !needsMark(column)) return "";
  if (column.unmatched > 0) return `${grouped(column.unmatched)} unmatched`;
  return needsMark(column) ? "Decimal mark?" : "";
}

function Columns({ columns }: { columns: Column[] }) {
  const first = columns.find(trouble) ?? columns.find(({ use }) => use !== "ignore");
  const [name, setName] = useState(first?.name);
  const chosen = columns.find((column) => column.name === name) ?? columns[0];
  useEffect(() => {
    const button = document.querySelector(".column-list [aria-pressed=true]");
    button?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, []);
  return (
    <div class="preview-panes">
      <ul class="column-list" aria-label="Columns">
        {columns.map((column) => (
          <li key={column.name}>
            <button
              type="button"
              data-use={column.use}
              aria-pressed={column === chosen}
              title={column.name}
              onClick={() => setName(column.name)}
            >
              <strong class="ellipsis">{column.name}</strong>{" "}
              <small class="refusal">{trouble(column)}</small>{" "}
              <small class="muted ellipsis">{describe(column)}</small>{" "}
              <small class="muted">
                {column.missing > 0 && `${grouped(column.missing)} missing`}
              </small>
            </button>
          </li>
        ))}
      </ul>
      {chosen && <ColumnForm key={chosen.name} column={chosen} columns={columns} />}
    </div>
  );
}

function FirstRows({ columns, head }: Preview) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="figures first-rows" aria-label="First rows" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map(({ name }) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {head.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, at) => (
                <td key={at}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function AddNodes() {
  const count = newColumns.value.length;
  const adding = count > 0 && !fitsModel.value;
  const [refusal, setRefusal] = useState("");
  async function add(): Promise<void> {
    if (!(await addNewNodes(newColumns.value, ({ message }) => setRefusal(message)))) return;
    close();
    fitWhenPlaced();
    notify(`Added ${counted(count, "node")}. Next, learn their structure or their tables.`);
  }
  return (
    <>
      <Refusal>{refusal}</Refusal>
      {count > 0 && (
        <button
          type="button"
          class={adding ? "button primary" : "button"}
          disabled={!isCurrent.value}
          onClick={add}
        >
          Add {counted(count, "new node")}
        </button>
      )}
      {!adding && (
        <button type="button" class="button primary" onClick={close}>
          Done
        </button>
      )}
    </>
  );
}

export function PreviewDialog({ shown }: { shown: Preview }) {
  const [raw, setRaw] = useState(false);
  return (
    <Modal label="Columns of the data" class="preview-dialog" onClose={close}>
      <header>
        <h2 class="ellipsis">{dataset.value?.name}</h2>
        <span class="muted">{counted(shown.rows, "row")}</span>
        <button type="button" class="button" aria-pressed={raw} onClick={() => setRaw(!raw)}>
          First rows
        </button>
        <button type="button" class="icon-button" aria-label="Close the columns" onClick={close}>
          <X size={16} />
        </button>
      </header>
      <Notices notices={shown.notices} />
      {raw ? <FirstRows {...shown} /> : <Columns columns={shown.columns} />}
      <footer>
        <div class="preview-reading">
          <Reading />
        </div>
        <AddNodes />
      </footer>
    </Modal>
  );
}
