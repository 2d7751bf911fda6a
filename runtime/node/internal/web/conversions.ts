/** `toWeb` and `fromWeb`, between Node's streams and the web's. */
import type Stream from "readable-stream/lib/stream.js";
import { ReadableStream, WritableStream } from "web-streams-polyfill/index.js";

type Done = (error?: Error | null) => void;

interface Pair {
  readonly readable: ReadableStream;
  readonly writable: WritableStream;
}

function readableOf(source: Stream.Readable): ReadableStream {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(output): Promise<void> {
      const { done, value } = await chunks.next();
      if (done) output.close();
      else if (source.readableObjectMode || typeof value === "string") output.enqueue(value);
      else output.enqueue(new Uint8Array(value));
    },
    cancel: (reason) => void source.destroy(reason),
  });
}

function writableOf(sink: Stream.Writable): WritableStream {
  const settle = (start: (done: Done) => unknown): Promise<void> =>
    new Promise((resolve, reject) => start((error) => (error ? reject(error) : resolve())));
  return new WritableStream({
    start: (controller) => void sink.on("error", (error) => controller.error(error)),
    write: (chunk) => settle((done) => sink.write(chunk, done)),
    close: () => settle((done) => sink.end(done)),
    abort: (reason) => void sink.destroy(reason),
  });
}

/** Calls back outside the promise's job, so that what the callback throws is no rejection. */
function report(work: Promise<unknown>, done: Done, error?: Error | null): void {
  work.then(
    () => process.nextTick(done, error),
    (reason) => process.nextTick(done, error ?? reason),
  );
}

function readingFrom(source: ReadableStream): Stream.ReadableOptions {
  const reader = source.getReader();
  return {
    read(): void {
      reader.read().then(
        ({ done, value }) => this.push(done ? null : value),
        (error) => this.destroy(error),
      );
    },
    destroy: (error, done) => report(reader.cancel(error), done, error),
  };
}

function writingTo(sink: WritableStream): Stream.WritableOptions {
  const writer = sink.getWriter();
  return {
    write: (chunk, _encoding, done) => report(writer.write(chunk), done),
    final: (done) => report(writer.close(), done),
    destroy: (error, done) => report(writer.abort(error), done, error),
  };
}

export function addConversions({ Readable, Writable, Duplex }: typeof Stream): void {
  Object.assign(Readable, {
    toWeb: readableOf,
    fromWeb: (source: ReadableStream, options?: object) =>
      new Readable({ ...options, ...readingFrom(source) }),
  });
  Object.assign(Writable, {
    toWeb: writableOf,
    fromWeb: (sink: WritableStream, options?: object) =>
      new Writable({ ...options, ...writingTo(sink) }),
  });
  Object.assign(Duplex, {
    toWeb: (both: Stream.Duplex): Pair => ({
      readable: readableOf(both),
      writable: writableOf(both),
    }),
    fromWeb({ readable, writable }: Pair, options?: object): Stream.Duplex {
      const [reading, writing] = [readingFrom(readable), writingTo(writable)];
      return new Duplex({
        ...options,
        ...reading,
        ...writing,
        destroy(error, done): void {
          reading.destroy?.call(this, error, () => writing.destroy?.call(this, error, done));
        },
      });
    },
  });
}
