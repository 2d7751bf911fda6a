/** `node:tty`. */
export { isatty } from "./internal/terminal.ts";
export { ReadStream, WriteStream } from "./internal/tty-streams.ts" with {
  when: "(Read|Write)Stream",
};
