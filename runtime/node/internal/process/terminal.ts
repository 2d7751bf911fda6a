/** Tells the standard streams their size and colours, without making whole streams of them. */
import { getColorDepth, hasColors, windowSize } from "../terminal.ts";

function describe(stream: NodeJS.WriteStream & { fd: number }, file: number): void {
  stream.fd = file;
  // A whole stream, if the program needs one too, has all this.
  if (!stream.isTTY || Object.getPrototypeOf(stream).hasColors) return;
  [stream.columns, stream.rows] = windowSize(file);
  stream.getColorDepth = getColorDepth as () => number;
  stream.hasColors = hasColors as () => boolean;
}

describe(process.stdout, 1);
describe(process.stderr, 2);
