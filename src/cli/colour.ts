import type { Host } from "../host/host.ts";

export function wantsColour(host: Host, isTerminal: boolean): boolean {
  return isTerminal && !host.environment("NO_COLOR") && host.environment("TERM") !== "dumb";
}
