export function FormButtons(props: { verb: string; disabled?: boolean; cancel: () => void }) {
  return (
    <>
      <button type="submit" class="button primary" disabled={props.disabled}>
        {props.verb}
      </button>
      <button type="button" class="button" onClick={props.cancel}>
        Cancel
      </button>
    </>
  );
}
