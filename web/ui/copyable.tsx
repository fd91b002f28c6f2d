import { notify } from "../state/notice.ts";

/** A text for another program, with a button that copies it. */
export function Copyable({ what, text }: { what: string; text: string }) {
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      notify(`The ${what} is copied.`);
    } catch {
      notify(`The browser refused to copy. Select the ${what} and copy it yourself.`);
    }
  }
  return (
    <div class="copyable">
      <pre>{text}</pre>
      <button type="button" onClick={copy}>
        Copy {what}
      </button>
    </div>
  );
}
