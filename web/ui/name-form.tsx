import { useState } from "preact/hooks";

/** Asks for the name of something new. */
export function NameForm({ label, action, onName }: { label: string; action: string; onName(name: string): void }) {
  const [name, setName] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    onName(name.trim());
    setName("");
  };
  return (
    <form class="name-form" onSubmit={submit}>
      <input
        type="text"
        required
        pattern=".*\S.*"
        aria-label={label}
        placeholder={label}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <button type="submit">{action}</button>
    </form>
  );
}
