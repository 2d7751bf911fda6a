/** The entry point of `sandbox.js`: the worker on which the API runs a program. */
import { BrowserHost } from "../host/browser/host.ts";
import { BrowserSystem } from "../host/browser/system.ts";
import { onMessage, sendMessage } from "../host/browser/worker-scope.ts";
import { keptStreams } from "../host/kept-streams.ts";
import type { SandboxMessage, SandboxTask } from "../host/system.ts";
import { asUserFault } from "../source/error.ts";
import { createPlatform, runTask } from "./machine.ts";

const send = sendMessage<SandboxMessage>;

onMessage<SandboxTask>(async (task) => {
  const platform = createPlatform(new BrowserHost(new URL(".", import.meta.url), {}));
  const input = task.input ?? new Uint8Array(0);
  const streams = keptStreams(input, (stream, bytes) => send({ stream, bytes }));
  const system = new BrowserSystem(streams, () => send({ hasStarted: true }));
  try {
    send({ ending: await runTask(task, system, platform) });
  } catch (error) {
    send({ refusal: asUserFault(error).message });
  }
});
