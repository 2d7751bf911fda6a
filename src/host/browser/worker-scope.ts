/** A worker's side of its messages. */

declare const self: {
  onmessage: (event: { data: never }) => void;
  postMessage(message: unknown): void;
  reportError(error: unknown): void;
};

/** Whatever `handle` rejects with reaches the worker's owner as an error event. */
export function onMessage<Message>(handle: (message: Message) => Promise<void>): void {
  self.onmessage = ({ data }) => handle(data).catch((error) => self.reportError(error));
}

export function sendMessage<Message>(message: Message): void {
  self.postMessage(message);
}
