// The two ways a suite reaches the compiler under test: a fresh process, or a warm Quern.

import { type ChildProcess, fork } from "node:child_process";
import { closeSync, openSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { execute, type Outcome } from "../../bench/execute.ts";

const COMPILE_SECONDS = 300;

export type Compilation = Pick<Outcome, "status" | "timedOut" | "stderr">;

/** Takes gcc's flags, one command at a time. Quern itself can be asked for another subcommand. */
export interface Compiler {
  compile(args: string[], cwd: string, subcommand?: string): Promise<Compilation>;
  close?(): void;
}

export function spawnedCompiler(command: string[]): Compiler {
  return {
    compile: (args, cwd) => execute([...command, ...args], { cwd, cpuLimit: COMPILE_SECONDS }),
  };
}

/** Keeps Quern loaded in a child process, which is replaced when it crashes or hangs. */
export class WarmQuern implements Compiler {
  private server: ChildProcess | undefined;

  /** Messages go to `logFile` and not a pipe, so all have arrived by the time the status does. */
  constructor(private readonly logFile: string) {}

  compile(args: string[], cwd: string, subcommand = "cc"): Promise<Compilation> {
    this.server ??= this.start();
    const server = this.server;
    truncateSync(this.logFile);
    return new Promise((resolve) => {
      const timer = setTimeout(() => server.kill("SIGKILL"), COMPILE_SECONDS * 1000);
      const finish = (status: number | string): void => {
        clearTimeout(timer);
        server.removeAllListeners("message").removeAllListeners("exit");
        resolve({ status, timedOut: server.killed, stderr: readFileSync(this.logFile, "utf8") });
      };
      server.on("message", ({ status }: { status: number }) => finish(status));
      server.on("exit", () => {
        this.server = undefined;
        finish("a crash");
      });
      server.send({ args: [subcommand, ...args], cwd });
    });
  }

  close(): void {
    this.server?.kill();
  }

  private start(): ChildProcess {
    const log = openSync(this.logFile, "a");
    const script = join(import.meta.dirname, "compile-server.cjs");
    const server = fork(script, { execArgv: [], stdio: ["ignore", log, log, "ipc"] });
    closeSync(log);
    return server;
  }
}
