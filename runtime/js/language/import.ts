/** `import()` of a name that the program was built with. */
import { type Box, Cell, type ValueList } from "../../heap/cell.ts";
import { reinterpret, type Value } from "../../system.ts";
import { toText } from "../core/convert.ts";
import { throwSyntaxError, throwTypeError } from "../core/errors.ts";
import { JSObject } from "../core/object.ts";

import { enqueueLateJob, Job } from "../promise/jobs.ts";
import { type JSPromise, makePromise, Reaction } from "../promise/promise.ts";
import { evaluateModule, throwWithCode } from "./evaluation.ts";
import { type ModuleExports, namespaceOf } from "./namespace.ts";

/** The compiler makes one for each name that a file may give to `import()`. */
export class ImportTarget extends Cell {
  constructor(
    readonly name: string,
    /** Undefined if the module could not be built. `failure` then says why. */
    readonly record: Box | undefined,
    readonly exports: ModuleExports | undefined,
    readonly failure: string,
    readonly isMissing: boolean,
  ) {
    super();
  }
}

class Loading extends Job {
  constructor(
    private readonly targets: ValueList<ImportTarget>,
    private readonly name: string,
    private readonly promise: JSPromise,
  ) {
    super();
  }

  run(): void {
    try {
      this.load();
    } catch (exception) {
      this.promise.settle(exception as Value, true);
    }
  }

  private load(): void {
    for (const target of this.targets) {
      if (target.name !== this.name) continue;
      const record = target.record;
      if (target.isMissing) throwNotFound(target.failure);
      if (record === undefined) throwSyntaxError(target.failure);
      const exports = reinterpret<ModuleExports>(target.exports);
      evaluateModule(record).subscribe(new Loaded(exports, this.promise));
      return;
    }
    throwNotFound(`Cannot find module '${this.name}' among those that the program was built with`);
  }
}

function throwNotFound(message: string): never {
  throwWithCode("ERR_MODULE_NOT_FOUND", message);
}

class Loaded extends Reaction {
  constructor(
    private readonly exports: ModuleExports,
    private readonly promise: JSPromise,
  ) {
    super();
  }

  react(outcome: Value, isRejection: boolean): void {
    this.promise.complete(isRejection ? outcome : namespaceOf(this.exports), isRejection);
  }
}

/** As in Node, which must read a file, the module runs only after the microtasks that are queued. */
export function importModule(
  targets: ValueList<ImportTarget>,
  specifier: Value,
  options: Value,
): JSPromise {
  const promise = makePromise();
  try {
    const name = toText(specifier);
    if (options !== undefined && !(options instanceof JSObject)) {
      throwTypeError("The second argument of import() must be an object");
    }
    enqueueLateJob(new Loading(targets, name, promise));
  } catch (exception) {
    promise.settle(exception as Value, true);
  }
  return promise;
}
