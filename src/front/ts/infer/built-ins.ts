/**
 * Calls of built-in functions. One with a model is followed as the program's own code is. Any other
 * is foreign: its receiver and arguments escape.
 */
import type { ObjectCell, StaticCell } from "../image/cells.ts";
import { KeyReach } from "../image/image.ts";
import type { Analysis } from "./analysis.ts";
import { ARRAY_MODELS, VIEW_MODELS } from "./models/arrays.ts";
import { COLLECTION_MODELS } from "./models/collections.ts";
import type { Model } from "./models/model.ts";
import { PRIMITIVE_MODELS } from "./models/primitives.ts";
import { REFLECTION_MODELS, REFLECTIVE_PATHS } from "./models/reflection.ts";
import type { FieldKey, Thing } from "./things.ts";
import { NOTHING, UNKNOWN, type ValueType } from "./value-type.ts";

/** What a method of an unknown object is likely to be, where the compiler has a short cut for it. */
const PREDICTED_METHODS = new Map<FieldKey, string>([
  ["push", "Array.prototype.push"],
  ["pop", "Array.prototype.pop"],
  ["charCodeAt", "String.prototype.charCodeAt"],
  ...Object.keys(VIEW_MODELS).map((path): [string, string] => [path.split(".")[2], path]),
]);

export class BuiltIns {
  private readonly models: Readonly<Record<string, Model>> = {
    ...ARRAY_MODELS,
    ...COLLECTION_MODELS,
    ...VIEW_MODELS,
    ...PRIMITIVE_MODELS,
    ...REFLECTION_MODELS,
  };
  /** Such as `Math.floor`, by the number of the function's cell. */
  private paths: Map<number, string> | undefined;

  constructor(private readonly analysis: Analysis) {}

  pathOf({ cell }: Thing): string | undefined {
    if (cell === undefined) return undefined;
    this.paths ??= this.findPaths();
    return this.paths.get(cell.id);
  }

  isReflective(thing: Thing): boolean {
    return REFLECTIVE_PATHS.includes(this.pathOf(thing) ?? "");
  }

  predictedMethod(key: FieldKey): ValueType {
    const path = PREDICTED_METHODS.get(key);
    const isAbsent = path?.startsWith("DataView") && !this.analysis.image.hasAtom("DataView");
    return path === undefined || isAbsent ? NOTHING : this.typeAtPath(path);
  }

  typeAtPath(path: string): ValueType {
    return this.analysis.typeOfConstant(this.cellAtPath(path));
  }

  call(
    callee: Thing,
    receiver: ValueType,
    values: readonly ValueType[],
    isNew: boolean,
  ): ValueType {
    const { analysis } = this;
    const path = this.pathOf(callee) ?? "";
    const hasNoReceiver = /^(Math|JSON|console)\./.test(path);
    const convert = (): void => {
      for (const type of hasNoReceiver ? values : [receiver, ...values]) analysis.convert(type);
    };
    const foreign = (self: ValueType = receiver): ValueType => {
      if (!hasNoReceiver) analysis.escape(self);
      for (const type of values) analysis.escape(type);
      return UNKNOWN;
    };
    if (Object.hasOwn(this.models, path)) {
      return this.models[path]({ analysis, receiver, values, isNew, foreign, convert });
    }
    if (this.isReflective(callee)) {
      analysis.startChaos();
      analysis.reachKeys(KeyReach.Unknown);
    }
    return foreign();
  }

  cellAtPath(path: string): StaticCell | undefined {
    const [first, ...rest] = path.split(".");
    const member = (owner: StaticCell | undefined, name: string): StaticCell | undefined =>
      this.analysis.image.cellOf(this.analysis.declaredValue(owner, name));
    if (first !== "TypedArray") return [first, ...rest].reduce(member, this.analysis.global.cell);
    // It has no global name, but the typed arrays' constructors inherit from it.
    const heir = this.cellAtPath("Int8Array") as ObjectCell;
    return rest.reduce(member, this.analysis.image.cellOf(heir.prototype));
  }

  private findPaths(): Map<number, string> {
    const paths = new Map<number, string>();
    for (const path of [...Object.keys(this.models), ...REFLECTIVE_PATHS]) {
      const cell = this.cellAtPath(path);
      if (cell !== undefined) paths.set(cell.id, path);
    }
    return paths;
  }
}
