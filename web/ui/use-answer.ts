import { useEffect, useState } from "preact/hooks";
import { problemOf } from "../../wasm/client/error.ts";
import type { Problem } from "../../wasm/client/types.ts";

export interface Answer<T> {
  /** The last answer, which stays while the next is awaited. */
  value?: T;
  problem?: Problem;
  busy: boolean;
}

/** Asks the engine whenever `inputs` change, and cancels a question that is out of date. */
export function useAnswer<T>(ask: (signal: AbortSignal) => Promise<T> | undefined, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({ busy: true });
  useEffect(() => {
    const control = new AbortController();
    const settle = (next: Answer<T>) => control.signal.aborted || setAnswer(next);
    setAnswer(({ value }) => ({ value, busy: true }));
    ask(control.signal)?.then(
      (value) => settle({ value, busy: false }),
      (error) => settle({ problem: problemOf(error), busy: false }),
    );
    return () => control.abort();
  }, inputs);
  return answer;
}
