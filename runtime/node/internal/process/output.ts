/** Makes whole streams of standard output and standard error. They still write at once. */
import { Writable } from "../../stream.ts";
import { WriteStream } from "../tty-streams.ts";

function streamFor(plain: NodeJS.WriteStream, file: number): unknown {
  const stream: InstanceType<typeof Writable> = Object.assign(
    plain.isTTY ? new WriteStream(file) : new Writable(),
    { fd: file },
  );
  stream._write = (chunk: Uint8Array, _encoding: string, done: () => void): void => {
    plain.write(chunk);
    done();
  };
  return stream;
}

const members = process as unknown as Record<string, unknown>;
members.stdout = streamFor(process.stdout, 1);
members.stderr = streamFor(process.stderr, 2);
