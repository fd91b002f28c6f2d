/** From file://, WebKit lets a worker read no Blob, not even its own. The page then reads for it. */

type Reply = { bytes: ArrayBuffer } | { name: string; message: string };

/** It runs in the worker as text, so it can use nothing outside itself. */
function askPageWhenRefused(): void {
  const { arrayBuffer } = Blob.prototype;
  const ask = (unread: Blob) =>
    new Promise<ArrayBuffer>((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }: MessageEvent<Reply>) => {
        port1.close();
        if ("bytes" in data) resolve(data.bytes);
        else reject(new DOMException(data.message, data.name));
      };
      postMessage({ unread }, { transfer: [port2] });
    });
  Blob.prototype.arrayBuffer = function () {
    return arrayBuffer.call(this).catch(() => ask(this));
  };
}

/** Goes before a worker's script. */
export const PRELUDE = location.protocol === "file:" ? `(${askPageWhenRefused})();` : "";

export function readFor(worker: Worker): Worker {
  worker.addEventListener("message", ({ data, ports: [port] }: MessageEvent<{ unread?: Blob }>) => {
    data.unread?.arrayBuffer().then(
      (bytes) => port?.postMessage({ bytes } satisfies Reply, [bytes]),
      ({ name, message }) => port?.postMessage({ name, message } satisfies Reply),
    );
  });
  return worker;
}
