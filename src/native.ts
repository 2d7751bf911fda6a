/** The entry point of the native executable, which Quern compiles; see docs/reference/self-hosting.md. */
import { runCommand, withResponseFiles } from "./cli/dispatch.ts";
import { TOOLS } from "./cli/tools.ts";
import { LinuxHost } from "./host/linux/host.ts";

const host = new LinuxHost();
const [name, ...args] = host.commandLine;
const tool = TOOLS.get(name);
const command = tool === undefined ? () => host.handOver() : withResponseFiles(tool);
const status = runCommand(`quern ${name}`, command, args, host);
host.exit(status as number);
