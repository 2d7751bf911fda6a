/** Adds `process.stdin`, which reads nothing until it is asked to. */
import { ReadStream } from "../tty-streams.ts";

const input = new ReadStream(0);
// A paused stream would go on reading to fill its buffer, and so keep the program alive.
input.on("pause", () => input.stopReading());
input.on("resume", () => input.readableEnded || input._read());
(process as unknown as Record<string, unknown>).stdin = input;
