/** What the explorer's worker fetches at its first run. */
import { BrowserSystem } from "../host/browser/system.ts";
import type { Host } from "../host/host.ts";
import { Runner } from "../inspect/running/run.ts";
import { createPlatform, runTask } from "./machine.ts";

export function createRunner(host: Host): Runner {
  return new Runner({
    host,
    platform: createPlatform(host),
    runTask,
    createSystem: (streams, noteStart, files) => {
      const system = new BrowserSystem(streams, noteStart);
      for (const [path, bytes] of files) system.addFile(path, bytes);
      return system;
    },
  });
}
