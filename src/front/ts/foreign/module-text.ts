/** Writes the module for one thing of a C file: a function, a constant, a struct or a pointer type. */
import type { CExport, CFunction, CPointer, CRecord, CType } from "../../foreign.ts";
import {
  callbackOf,
  canBeItem,
  canCross,
  declarableName,
  identityOf,
  isText,
  spellInC,
  VIEW_NAMES,
  viewsFor,
} from "./crossing.ts";
import { ADDRESS, laneOf, pointerTo, Routine, type Surroundings } from "./routine.ts";
import { CALLBACK_ENTRY, type Lane, type Thunk } from "./thunks.ts";

/** The specifier of runtime/node/internal/foreign.ts in generated modules. */
export const SUPPORT = "<foreign>";
const SUPPORT_NAMES = `Callbacks Pointer PointerType allocate encode fits hold isArray keep
  keepAlive ownerAt ownerOf refusal textAt`.split(/\s+/);
/** How many functions one parameter or field can stand for at a time. */
const CALLBACK_SLOTS = 64;

/** What a module's default export is. */
export type Subject =
  | { readonly kind: "export"; readonly entity: CExport }
  | { readonly kind: "record"; readonly record: CRecord }
  | { readonly kind: "pointer"; readonly type: CPointer };

/** Hands out numbers that are unique in a program. */
export class Numbering {
  thunks = 0;
  callbacks = 0;
}

export function literalOf(value: number | bigint, isBig = false): string {
  return isBig || !Number.isSafeInteger(Number(value)) ? `${value}n` : `${value}`;
}

export class ModuleText implements Surroundings {
  /** By the free names that stand for them. */
  readonly thunks = new Map<string, Thunk>();
  /** What it imports; each one's index is its specifier. */
  readonly needs: Subject[] = [];
  private readonly lines: string[] = [];

  constructor(
    private readonly path: string,
    private readonly numbering: Numbering,
    private readonly pointerSize: number,
  ) {}

  write(subject: Subject): string {
    let value: string;
    if (subject.kind === "record") value = this.writeRecord(subject.record);
    else if (subject.kind === "pointer") value = this.writePointerType(subject.type);
    else value = this.writeExport(subject.entity);
    const body = [...this.lines, `export default ${value}`].join("\n");
    const used = SUPPORT_NAMES.filter((name) => new RegExp(`\\$${name}\\b`).test(body));
    return [
      `import { ${used.map((name) => `${name} as $${name}`).join(", ")} } from "${SUPPORT}";`,
      ...this.needs.map((_, index) => `import $${index} from "${index}";`),
      body,
    ].join("\n");
  }

  pointerType(type: CPointer): string {
    return `$${this.needs.push({ kind: "pointer", type }) - 1}`;
  }

  recordClass(record: CRecord): string {
    return `$${this.needs.push({ kind: "record", record }) - 1}`;
  }

  /** `prelude` is C that makes callbacks. */
  thunk(parameters: readonly Lane[], result: Lane, statements: string, prelude = ""): string {
    const symbol = `__quern_thunk_${this.numbering.thunks++}`;
    const spell = ({ kind }: Lane): string =>
      kind === "void" || kind === "double" ? kind : "long long";
    const list = parameters.map((lane, index) => `${spell(lane)} __quern_${index}`);
    const head = `${spell(result)} ${symbol}(${list.join(", ") || "void"})`;
    const definition = `${prelude}${head} { ${statements} }`;
    const makesCallback = prelude !== "";
    const { path } = this;
    this.thunks.set(symbol, { symbol, parameters, result, path, definition, makesCallback });
    return symbol;
  }

  /**
   * Neither C nor WebAssembly can make a function as it runs, so each place that takes a callback
   * has a row of them. Each hands the script its own number, and the addresses of its result and
   * its arguments.
   */
  callbacks(type: CPointer, role: string): string {
    const callback = callbackOf(type) as CFunction;
    const first = this.numbering.callbacks++ * CALLBACK_SLOTS;
    const stem = `__quern_callback_${first}`;
    const slots = Array.from({ length: CALLBACK_SLOTS }, (_, slot) => first + slot);
    const table = `static void *const ${stem}[] = { ${slots.map((slot) => `(void *)${stem}_${slot}`).join(", ")} };`;
    const addressOf = this.thunk(
      [ADDRESS],
      ADDRESS,
      `return (__INTPTR_TYPE__)${stem}[__quern_0];`,
      `${writeTrampolines(callback, stem, slots)}\n${table}\n`,
    );
    const name = `$callbacks${first}`;
    const parts = [first, CALLBACK_SLOTS, JSON.stringify(role), `($slot) => ${addressOf}($slot)`];
    const adapter = this.writeAdapter(callback, role);
    this.lines.push(`const ${name} = new $Callbacks(${parts.join(", ")}, ${adapter});`);
    return name;
  }

  /** A function that runs a callback on C's values, and gives what keeps its result's memory. */
  private writeAdapter({ parameters, result }: CFunction, role: string): string {
    const declare = (
      type: CType,
      index: number,
      body: (routine: Routine, place: string) => string,
    ): string => {
      const routine = new Routine(this, true);
      const place = `(*(${spellInC(type)} *)((void **)${routine.passAddress("$values")})[${index}])`;
      const text = body(routine, place);
      const name = `$access${this.lines.length}`;
      this.lines.push(`function ${name}($values, $value, $held) {\n${text}\n}`);
      return name;
    };
    // A struct that is passed by value is copied, since C's own lasts only as long as the call.
    const readers = parameters.map((type, index) =>
      declare(type, index + 1, (routine, place) =>
        type.kind === "record" ? routine.call(type, place) : routine.read(type, place),
      ),
    );
    const call = `$callback(${readers.map((reader) => `${reader}($values)`).join(", ")})`;
    if (result.kind === "void") return `($callback, $values) => { ${call}; }`;
    const writer = declare(result, 0, (routine, place) =>
      routine.write(
        result,
        place,
        "$value",
        `${role}: the callback's result`,
        "$held[0] = $holder;",
      ),
    );
    return `($callback, $values, $held) => { ${writer}($values, ${call}, $held); }`;
  }

  private writeExport(entity: CExport): string {
    const { name } = entity;
    if (entity.kind === "enumeration") {
      const members = entity.members.map(([key, value]) => `["${key}"]: ${literalOf(value)}`);
      return `{ ${members.join(", ")} };`;
    }
    const routine = new Routine(this);
    if (entity.kind === "function") {
      const { parameters, result } = entity.type;
      const variables = parameters.map((_, index) => `$argument${index}`);
      const values = parameters.map((type, index) =>
        routine.pass(type, variables[index], `Argument ${index + 1} of ${name}`),
      );
      const body = routine.call(result, `(${name})(${values.join(", ")})`);
      return `function ${declarableName(name)}(${variables.join(", ")}) {\n${body}\n}`;
    }
    if (entity.kind !== "value") return "void 0;";
    const { type, value } = entity;
    if (value !== undefined && type.kind === "integer") return `${literalOf(value, type.isBig)};`;
    const isString = type.kind === "array" && isText(type);
    return `(() => {\n${routine.read(isString ? { ...type, kind: "pointer" } : type, `(${name})`)}\n})();`;
  }

  private writeRecord(record: CRecord): string {
    const { name, spelling, size, alignment } = record;
    const type = this.pointerType(pointerTo({ kind: "record", spelling: record.identity, record }));
    const members: string[] = [];
    const assignments: string[] = [];
    for (const field of record.fields) {
      const key = field.name === "constructor" ? '["constructor"]' : field.name;
      const role = `The field ${field.name} of ${name}`;
      const [getter, setter] = [new Routine(this), new Routine(this, true)];
      const placeIn = (routine: Routine): string =>
        `(((${spelling} *)${routine.passAddress("this.$address")})->${field.name})`;
      if (!canCross(field.type)) {
        const refusal = `throw $refusal("${role} (${field.type.spelling})");`;
        members.push(`get ${key}() { ${refusal} }`, `set ${key}($value) { ${refusal} }`);
        continue;
      }
      for (const routine of [getter, setter]) routine.afterwards("$keepAlive(this);");
      members.push(
        `get ${key}() {\n${getter.read(field.type, placeIn(getter), "$ownerOf(this)")}\n}`,
      );
      if (field.isConstant || field.type.kind === "array") continue;
      const keep = `$hold($ownerOf(this), this.$address + "${name}.${field.name}", $holder);`;
      const body = setter.write(field.type, placeIn(setter), "$value", role, keep);
      members.push(`set ${key}($value) {\n${body}\n}`);
      assignments.push(
        `if ($fields.${field.name} !== void 0) this.${field.name} = $fields.${field.name};`,
      );
    }
    const room = `$allocate(${spelling === "" ? -1 : size}, ${alignment}, "${name}")`;
    return `class ${declarableName(name)} extends $Pointer {
constructor($fields, $address, $owner) {
if ($address === void 0) { $owner = ${room}; $address = $owner.start; }
super(${type}, $address, $owner);
if ($fields === void 0) return;
${assignments.join("\n")}
}
${members.join("\n")}
}`;
  }

  private writePointerType(type: CPointer): string {
    const { target } = type;
    const views = viewsFor(type);
    const mask = views.reduce((bits, view) => bits | (1 << VIEW_NAMES.indexOf(view)), 0);
    const make =
      target.kind === "record"
        ? `new ${this.recordClass(target.record)}(void 0, $address, $owner)`
        : "new $Pointer($type, $address, $owner)";
    const parts = [JSON.stringify(identityOf(target)), mask, `($address, $owner) => ${make}`];
    if (canBeItem(target)) {
      const [reader, writer] = [new Routine(this), new Routine(this, true)];
      const itemIn = (routine: Routine): string =>
        `(((${spellInC(target)} *)${routine.passAddress("$address")})[${routine.passRaw(laneOf(type), "$index")}])`;
      const keep = "$hold($owner, $address + $index * $type.itemSize, $holder);";
      parts.push(
        this.sizeOf(target),
        `($address, $index, $owner) => {\n${reader.read(target, itemIn(reader), "$owner")}\n}`,
        `($address, $index, $owner, $value) => {\n${writer.write(target, itemIn(writer), "$value", "An item", keep)}\n}`,
      );
    }
    this.lines.push(`const $type = new $PointerType(${parts.join(", ")});`);
    return "$type;";
  }

  private sizeOf(type: CType): number {
    if (type.kind === "record") return type.record.size;
    if (type.kind === "boolean") return 1;
    return "size" in type ? type.size : this.pointerSize;
  }
}

/** The result is zero unless the script stores one, as it does not when it throws. */
function writeTrampolines(
  { parameters, result }: CFunction,
  stem: string,
  slots: readonly number[],
): string {
  const names = parameters.map((_, index) => `__quern_${index}`);
  const list = parameters.map((type, index) => `${spellInC(type)} ${names[index]}`);
  const given = spellInC(result);
  const isVoid = result.kind === "void";
  const addresses = ["__quern_result", ...names].map((name) => `&${name}`);
  const shared = `void ${CALLBACK_ENTRY}(int, void **);
static __attribute__((__noinline__)) ${given} ${stem}_any(${[...list, "int __quern_slot"].join(", ")}) {
  ${isVoid ? "int" : given} __quern_result = { 0 };
  void *__quern_values[] = { ${addresses.join(", ")} };
  ${CALLBACK_ENTRY}(__quern_slot, __quern_values);
  ${isVoid ? "" : "return __quern_result;"}
}`;
  const each = slots.map((slot) => {
    const call = `${stem}_any(${[...names, slot].join(", ")})`;
    return `static ${given} ${stem}_${slot}(${list.join(", ") || "void"}) { ${isVoid ? "" : "return "}${call}; }`;
  });
  return [shared, ...each].join("\n");
}
