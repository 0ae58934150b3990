import { useState } from "preact/hooks";
import { DeleteQuestion } from "../shared/DeleteQuestion";
import { closeDialog } from "../shared/Dialog";
import { Question } from "../shared/Question";
import { model, modelId } from "../store/model";
import { editKey, replaceEditLink, replaceViewLink } from "../store/session";
import { deleteModel } from "../store/whereabouts";

const STEPS = {
  "Replace the edit link": "Shuts out the other editors.",
  "Replace the view link": "Shuts out visitors and embeds.",
  "Delete the model": "It can be restored for 30 days.",
};

export function Manage({ onReplaced }: { onReplaced: (news: string) => void }) {
  const [asking, setAsking] = useState<keyof typeof STEPS>();
  const onClose = () => setAsking(undefined);
  const replacing = (link: string, replace: () => Promise<void>) => ({
    title: `Replace the ${link}?`,
    verb: "Replace",
    onConfirm: () => replace().then(() => onReplaced(`The ${link} has been replaced.`)),
    onClose,
  });

  async function remove(): Promise<void> {
    await deleteModel(modelId.value, editKey());
    closeDialog();
  }

  return (
    <section class="manage">
      {Object.entries(STEPS).map(([name, effect]) => (
        <div key={name} class="row">
          <span class="muted">{effect}</span>
          <button type="button" class="button" onClick={() => setAsking(name as typeof asking)}>
            {name}…
          </button>
        </div>
      ))}
      {asking === "Replace the edit link" && (
        <Question {...replacing("edit link", replaceEditLink)}>
          <p>
            Everyone who has the old edit link is cut off from editing at once, and so are your
            other browsers. You keep editing here, and so does the server's owner.
          </p>
          <p>Those who are cut off can still view the model until you replace the view link too.</p>
        </Question>
      )}
      {asking === "Replace the view link" && (
        <Question {...replacing("view link", replaceViewLink)}>
          <p>
            Every visitor is cut off at once, and the old link, its QR code and its embeds stop
            working.
          </p>
          <p>
            Anyone with the edit link is taken to the new address. Permanent links keep working.
          </p>
        </Question>
      )}
      {asking === "Delete the model" && (
        <DeleteQuestion name={model.value?.name ?? ""} onConfirm={remove} onClose={onClose} />
      )}
    </section>
  );
}
