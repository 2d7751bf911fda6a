/** A program from start to end: its modules, then its jobs and timers, then its exit status. */
import { reportHeapStatistics } from "../../heap/statistics.ts";
import { type int, type int32, stackAddress, type Value } from "../../system.ts";
import { inspectValue } from "../console/inspect.ts";
import { flushOutput, printErrorLine } from "../console/output.ts";
import { describeValue } from "../core/errors.ts";
import { isString } from "../core/string.ts";
import { runEventLoop } from "../timers/loop.ts";
import { startStack } from "./stack.ts";

/** The compiled program. It gives 1 if it threw. @symbol js.main */
declare function runModules(): void;

/** @export main */
export function startProgram(): int32 {
  startStack(stackAddress());
  const status = runProgram();
  flushOutput();
  reportHeapStatistics();
  return status;
}

/** @noinline */
function runProgram(): int {
  try {
    runModules();
    runEventLoop();
    return 0;
  } catch (exception) {
    reportUncaught(exception as Value);
    return 1;
  }
}

function reportUncaught(exception: Value): void {
  try {
    printErrorLine(`Uncaught ${isString(exception) ? exception : inspectValue(exception)}`);
  } catch {
    printErrorLine(`Uncaught ${describeValue(exception)}`);
  }
}
