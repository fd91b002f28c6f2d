import { createRef } from "preact";
import { arrivalsIn, pick } from "../io/dropped.ts";
import { addFiles, addText, loose } from "../state/intake.ts";

const picker = createRef<HTMLInputElement>();
const dialog = createRef<HTMLDialogElement>();
const text = createRef<HTMLTextAreaElement>();

/** The buttons that open the Pickers. */
export function AddButtons({ first }: { first?: boolean }) {
  return (
    <div class="buttons">
      <button type="button" class={first ? "primary" : ""} onClick={() => picker.current?.click()}>
        {first ? "Choose files" : "Add files"}
      </button>
      <button type="button" onClick={() => pick((files) => addFiles(arrivalsIn(files)), { folder: true })}>
        {first ? "Choose a folder" : "Add a folder"}
      </button>
      <button type="button" onClick={() => dialog.current?.showModal()}>
        Paste text
      </button>
    </div>
  );
}

/** The document's one file input, and a place to paste where there is no keyboard. */
export function Pickers() {
  const picked = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    if (input.files?.length) addFiles(loose(input.files));
    input.value = ""; // so that the same file can be picked again
  };
  const pasted = () => {
    const field = text.current as HTMLTextAreaElement;
    if (field.value) addText(field.value);
    field.value = "";
    dialog.current?.close();
  };
  return (
    <>
      <input ref={picker} type="file" multiple hidden aria-label="Data and configurations" onChange={picked} />
      <dialog ref={dialog} aria-labelledby="paste-title">
        <h2 id="paste-title">Paste data or a configuration</h2>
        <textarea ref={text} rows={10} wrap="off" spellcheck={false} aria-label="Text" />
        <div class="buttons">
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
          <button type="button" class="primary" onClick={pasted}>
            Add
          </button>
        </div>
      </dialog>
    </>
  );
}
