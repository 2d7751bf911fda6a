/**
 * Writes one generated function, in its two halves: JavaScript that checks and converts values, and
 * the thunk that it calls. Checks of numbers are written out in place, where inference can drop them.
 * Names that start with `$` are runtime/node/internal/foreign.ts's, or are made up here.
 */
import type { CInteger, CPointer, CRecord, CType } from "../../foreign.ts";
import { callbackOf, isPointer, isText, spellInC, takesList } from "./crossing.ts";
import { type Lane, PROVED_IN } from "./thunks.ts";

/** What a routine needs of the module that it stands in. Each gives a name in that module. */
export interface Surroundings {
  pointerType(type: CPointer): string;
  recordClass(record: CRecord): string;
  callbacks(type: CPointer, role: string): string;
  thunk(parameters: readonly Lane[], result: Lane, statements: string): string;
}

export const ADDRESS: Lane = { kind: "wide", isSigned: true, isBig: false };
const NOTHING: Lane = { kind: "void" };

/** Of an integer type of at most 32 bits. */
function rangeOf({ bits, isSigned }: CInteger): [number, number] {
  return isSigned ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1];
}

export function laneOf(type: CType): Lane {
  if (type.kind === "void") return NOTHING;
  if (type.kind === "float") return { kind: "double" };
  if (type.kind === "boolean") return { kind: "integer", low: 0, high: 1 };
  if (type.kind !== "integer") return ADDRESS;
  if (type.bits > 32) return { kind: "wide", isSigned: type.isSigned, isBig: type.isBig };
  const [low, high] = rangeOf(type);
  return { kind: "integer", low, high };
}

export function pointerTo(target: CType): CPointer {
  return { kind: "pointer", spelling: `${target.spelling} *`, target, pointsToConstant: false };
}

export class Routine {
  private readonly before: string[] = [];
  private readonly after: string[] = [];
  private readonly always: string[] = [];
  private readonly lanes: Lane[] = [];
  private readonly values: string[] = [];
  /** The variables whose memory C has been handed. */
  readonly holders: string[] = [];

  /** `isLasting` if C keeps what it is passed, as a field does. */
  constructor(
    private readonly module: Surroundings,
    private readonly isLasting = false,
  ) {}

  /** Passes a number that needs no check. Gives it in C. */
  passRaw(lane: Lane, value: string): string {
    this.values.push(value);
    return `__quern_${this.lanes.push(lane) - 1}`;
  }

  passAddress(address: string): string {
    return `((void *)(__INTPTR_TYPE__)${this.passRaw(ADDRESS, address)})`;
  }

  /** Checks and passes a variable, which a TypeError calls `role`. Gives it in C. */
  pass(type: CType, variable: string, role: string): string {
    const described = JSON.stringify(`${role} (${type.spelling})`);
    const check = (condition: string, expected: string): void => {
      const refusal = `$refusal(${described}, "${expected}", ${variable})`;
      this.before.push(`if (!(${condition})) throw ${refusal};`);
    };
    if (isPointer(type)) return this.passPointer(type, variable, role);
    if (type.kind === "record") {
      const maker = this.module.recordClass(type.record);
      check(`typeof ${variable} === "object" && ${variable} !== null`, "a struct or its fields");
      this.before.push(
        `if (!(${variable} instanceof $Pointer)) ${variable} = new ${maker}(${variable});`,
      );
      return `(*(${spellInC(type)} *)${this.passPointer(pointerTo(type), variable, role)})`;
    }
    const lane = laneOf(type);
    let value = variable;
    if (type.kind === "boolean") {
      check(`typeof ${variable} === "boolean"`, "a boolean");
      value = `${variable} ? 1 : 0`;
    } else if (type.kind !== "integer") {
      check(`typeof ${variable} === "number"`, "a number");
    } else if (lane.kind === "integer") {
      const unused = 32 - type.bits;
      value = `${variable} << ${unused} ${type.isSigned ? ">>" : ">>>"} ${unused}`;
      const isProved = `${PROVED_IN}(${variable}, ${lane.low}, ${lane.high})`;
      const fits = `typeof ${variable} === "number" && (${isProved} || ${value} === ${variable})`;
      check(fits, `an integer from ${lane.low} to ${lane.high}`);
    } else {
      const sort = `${type.isSigned ? "a signed" : "an unsigned"} integer of ${type.bits} bits`;
      const isSmall = `typeof ${variable} === "number" && ${variable} >>> 0 === ${variable}`;
      check(`${isSmall} || $fits(${variable}, ${type.bits}, ${type.isSigned})`, sort);
    }
    return `((${spellInC(type)})${this.passRaw(lane, value)})`;
  }

  private passPointer(type: CPointer, variable: string, plainRole: string): string {
    const role = JSON.stringify(`${plainRole} (${type.spelling})`);
    const pointer = this.module.pointerType(type);
    const number = this.lanes.length;
    const [holder, address] = [`$holder${number}`, `$address${number}`];
    if (callbackOf(type) !== undefined) {
      const pool = this.module.callbacks(type, plainRole);
      const slot = `$slot${number}`;
      const isFunction = `typeof ${variable} === "function"`;
      const held = this.isLasting ? `$keep(${variable})` : variable;
      this.before.push(
        `var ${slot} = ${isFunction} ? ${pool}.enter(${held}) : -1;`,
        `const ${address} = ${isFunction} ? ${pool}.addressOf(${slot}) : ${pointer}.addressOf(${variable}, ${role});`,
      );
      this.always.push(`if (${slot} >= 0) ${pool}.leave(${slot});`);
      return this.passAddress(address);
    }
    let converted = variable;
    if (isText(type))
      converted = `typeof ${variable} === "string" ? $encode(${variable}, ${role}) : ${variable}`;
    else if (takesList(type) && !this.isLasting) {
      converted = `$isArray(${variable}) ? ${pointer}.copyIn(${variable}) : ${variable}`;
      this.after.push(`if (${holder} !== ${variable}) ${pointer}.copyOut(${holder}, ${variable});`);
    }
    this.before.push(
      `const ${holder} = ${converted};`,
      `const ${address} = ${pointer}.addressOf(${holder}, ${role});`,
    );
    this.holders.push(holder);
    return this.passAddress(address);
  }

  /** Adds a statement for when the thunk has returned. */
  afterwards(statement: string): void {
    this.after.push(statement);
  }

  /** The function's body, which gives the result of a call. */
  call(type: CType, expression: string): string {
    if (type.kind !== "record") return this.read(type, expression, this.ownerAmongHolders());
    this.before.push(`const $made = new ${this.module.recordClass(type.record)}();`);
    const room = this.passAddress("$made.$address");
    const copy = `__builtin_memcpy(${room}, &__quern_made, sizeof __quern_made);`;
    return this.finish(NOTHING, `${spellInC(type)} __quern_made = ${expression}; ${copy}`, "$made");
  }

  /** The function's body, which gives what a place holds. `owner` keeps that place's memory. */
  read(type: CType, expression: string, owner = "null"): string {
    const lane = laneOf(type);
    if (type.kind === "void") return this.finish(lane, `(void)${expression};`, "void 0");
    if (type.kind !== "record" && !isPointer(type)) {
      const given = type.kind === "boolean" ? "$result !== 0" : "$result";
      return this.finish(lane, `return ${expression};`, given);
    }
    const pointer = isPointer(type) ? type : pointerTo(type);
    const address = `(__INTPTR_TYPE__)${isPointer(type) ? "" : "&"}${expression}`;
    const given =
      type.kind === "pointer" && isText(type)
        ? "$textAt($result)"
        : `$result === 0 ? null : ${this.module.pointerType(pointer)}.make($result, ${owner})`;
    return this.finish(lane, `return ${address};`, given);
  }

  /** The function's body, which stores a variable in a place. */
  write(type: CType, place: string, variable: string, role: string, keep: string): string {
    const value = this.pass(type, variable, role);
    for (const holder of this.holders) this.afterwards(keep.replace("$holder", () => holder));
    const copy = `__builtin_memmove(&${place}, &${value}, sizeof ${place});`;
    return this.finish(NOTHING, type.kind === "record" ? copy : `${place} = ${value};`, "void 0");
  }

  /** A function often returns a pointer into what it was handed. */
  private ownerAmongHolders(): string {
    const owners = this.holders.map((holder) => `$ownerAt($result, ${holder})`);
    return owners.length === 0 ? "null" : `(${owners.join(" ?? ")})`;
  }

  private finish(result: Lane, statements: string, given: string): string {
    const thunk = this.module.thunk(this.lanes, result, statements);
    const body = [
      ...this.before,
      `const $result = ${thunk}(${this.values.join(", ")});`,
      ...this.after,
      `const $given = ${given};`,
      ...this.holders.map((holder) => `$keepAlive(${holder});`),
      "return $given;",
    ].join("\n");
    return this.always.length === 0
      ? body
      : `try {\n${body}\n} finally {\n${this.always.join("\n")}\n}`;
  }
}
