/**
 * The compiler for the runtime's subset of TypeScript (docs/internals/runtime.md): all of its files in, one
 * module of IR and the tables that programs' builds need out.
 */
import { Builder } from "../../../ir/builder.ts";
import { Func } from "../../../ir/function.ts";
import { Attribute, type Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { CellForm, type Constant, type StaticCell } from "../image/cells.ts";
import { DataWriter } from "../image/data-writer.ts";
import type { Link, RuntimeFunction } from "../image/runtime.ts";
import { type RuntimeClass, Storage, storageSize } from "../image/storage.ts";
import type { Body } from "./body.ts";
import type { ClassInfo } from "./classes.ts";
import { Compilation } from "./compilation.ts";
import { Effect, settleStatuses, withoutStatus } from "./effects.ts";
import { lowerRoutine } from "./functions.ts";
import { Role, type Routine } from "./routine.ts";
import { defaultFields } from "./static-construction.ts";
import { isNumeric, Kind } from "./types.ts";

export interface CompiledRuntime {
  readonly functions: ReadonlyMap<string, RuntimeFunction>;
  readonly classes: readonly RuntimeClass[];
  readonly constants: ReadonlyMap<string, Constant>;
  readonly cells: ReadonlyMap<number, StaticCell>;
  /** The globals of the functions that only one entry calls, and that need no code of their own. */
  readonly absorbed: ReadonlySet<number>;
  /** By global: the functions that look up keys which a program may have computed. */
  readonly reflective: ReadonlySet<number>;
  readonly links: readonly Link[];
  /** A function with an error has become a trap, so that the others can still be tried. */
  readonly errors: readonly string[];
}

/** `texts` are by path within the runtime's folder. The module may hold declarations already. */
export function compileRuntime(
  module: Module,
  texts: ReadonlyMap<string, string>,
): CompiledRuntime {
  const compilation = new Compilation(module);
  compilation.read(texts);
  const constants = evaluateTopLevel(compilation);
  const bodies = new Map<Routine, Body | undefined>();
  // Lowering one routine can add the entry of another.
  for (const routine of compilation.routines) {
    compilation.attempt(() => {
      declareEffects(routine);
      if (routine.isAbsent) return;
      bodies.set(routine, undefined);
      bodies.set(routine, lowerRoutine(compilation, routine));
    });
    if (!routine.isAbsent && bodies.get(routine) === undefined) routine.effects.gain(Effect.All);
  }
  const functions = new Map<string, RuntimeFunction>();
  for (const routine of compilation.routines) {
    compilation.attempt(() => {
      const described = finishRoutine(module, routine, bodies.get(routine));
      if (routine.exportedName !== "") functions.set(routine.exportedName, described);
      checkCollector(routine);
    });
  }
  for (const kind of compilation.classes) compilation.attempt(() => finishClass(compilation, kind));
  for (const [name, { value }] of compilation.constants.builtIns.wellKnownSymbols)
    constants.set(name, value);
  const idsOf = (routines: readonly Routine[]): Set<number> =>
    new Set(routines.map(({ global }) => global.id));
  const natives = compilation.routines.flatMap(({ native }) => native ?? []);
  return {
    functions,
    classes: compilation.classes.flatMap(({ name }) => compilation.findClass(name) ?? []),
    constants,
    cells: compilation.image.cells,
    absorbed: idsOf(
      natives.filter(({ useCount, exportedName }) => useCount === 1 && exportedName === ""),
    ),
    reflective: idsOf(compilation.routines.filter(({ tags }) => tags.has("reflects"))),
    links: compilation.links,
    errors: [...compilation.errors],
  };
}

/** Gives the exported constants. */
function evaluateTopLevel(compilation: Compilation): Map<string, Constant> {
  const { constants } = compilation;
  const exported = new Map<string, Constant>();
  const plain = (value: Constant): Constant =>
    typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
  const declarations = [...compilation.files.values()].flatMap((file) => [
    ...file.declarations.values(),
  ]);
  for (const declaration of declarations) {
    const { name, node, isExported } = declaration;
    compilation.attempt(() => {
      if (node.type === "VariableDeclarator") {
        const { value } = constants.ofDeclaration(declaration);
        if (isExported) exported.set(name, plain(value));
      } else if (node.type === "TSEnumDeclaration" && isExported) {
        for (const [member, { value }] of constants.membersOf(declaration, node)) {
          exported.set(`${name}.${member}`, plain(value));
        }
      }
    });
  }
  constants.builtIns.defineAllProperties();
  return exported;
}

/** What a comment says of a function, and what is assumed of C. */
function declareEffects(routine: Routine): void {
  const { effects, tags, node } = routine;
  if (tags.has("collects")) effects.gain(Effect.Collects | Effect.Writes);
  if (node?.type !== "TSDeclareFunction") return;
  if (tags.has("throws")) effects.gain(Effect.Throws);
  const { parameters, result } = routine.header;
  const isMathematical =
    result.kind === Kind.Double &&
    parameters.length > 0 &&
    parameters.every(({ type }) => isNumeric(type));
  if (!isMathematical) effects.gain(Effect.Reads | Effect.Writes);
}

function finishRoutine(module: Module, routine: Routine, body: Body | undefined): RuntimeFunction {
  const { global, effects, startsWithStatus } = routine;
  const throws = startsWithStatus && effects.has(Effect.Throws);
  const dropsStatus = startsWithStatus && !throws;
  const signature = dropsStatus ? withoutStatus(routine.signature) : routine.signature;
  const neverReturns = routine.header.result.kind === Kind.Never;
  global.attributes = attributesOf(routine) | (neverReturns ? Attribute.Cold : 0);
  if (neverReturns && !throws) global.attributes |= Attribute.NoReturn;
  if (body !== undefined) {
    settleStatuses(body.fn, body.sites, dropsStatus);
    global.body = body.fn;
  } else if (!routine.isAbsent) {
    global.body = new Func(module.target, global.id, signature);
    new Builder(global.body).emit(Op.Trap, Type.Void);
  }
  return { id: global.id, signature, throws, alwaysThrows: throws && neverReturns };
}

function attributesOf({ effects, tags, role, header, node }: Routine): number {
  let attributes = effects.has(Effect.Collects) ? 0 : Attribute.NeverCollects;
  if (!effects.has(Effect.Writes | Effect.Throws) && header.result.kind !== Kind.Never) {
    attributes |= Attribute.WritesNothing | Attribute.AlwaysReturns;
    if (!effects.has(Effect.Reads)) attributes |= Attribute.ReadsNothing;
  }
  const isC = node?.type === "TSDeclareFunction" && !effects.has(Effect.Collects);
  if (isC || tags.has("neverDrops")) attributes |= Attribute.NeverDrops;
  if (tags.has("inline")) attributes |= Attribute.AlwaysInline;
  if (tags.has("noinline") || tags.has("cold")) attributes |= Attribute.NeverInline;
  if (tags.has("cold")) attributes |= Attribute.Cold;
  if (tags.has("export")) attributes |= Attribute.Used;
  return role === Role.Constructor ? attributes | Attribute.InlineHint : attributes;
}

/** The collector itself may not allocate, box or throw. */
function checkCollector({ tags, effects, file, node }: Routine): void {
  if (!tags.has("collector") || node === undefined) return;
  for (const [effect, verb] of [
    [Effect.Allocates, "allocate"],
    [Effect.Throws, "throw"],
  ] as const) {
    if (effects.has(effect))
      file.fail(node, `the collector must not ${verb}: ${effects.explain(effect)}`);
  }
}

/** Fills in the class's `Layout`, and its table of methods. */
function finishClass(compilation: Compilation, kind: ClassInfo): void {
  const { image, module } = compilation;
  const layout = image.cells.get(kind.layout.id);
  const described = compilation.findClass(kind.name);
  if (layout?.form !== CellForm.Plain || described === undefined) return;
  const inherited = kind.parent && compilation.findClass(kind.parent.name)?.defaults;
  Object.assign(described.defaults, inherited, defaultFields(kind));
  Object.assign(layout.fields, {
    size: kind.size,
    classId: kind.id,
    itemSize: kind.items === undefined ? 0 : storageSize(kind.items.storage),
    itemsAreValues: kind.items?.storage === Storage.Tagged,
    rawWords: kind.rawWords(),
  });
  if (kind.slots.size === 0) return;
  const { pointerSize } = module.target;
  const writer = new DataWriter(image, kind.slots.size * pointerSize);
  for (const [name, { index }] of kind.slots) {
    const method = kind.methods.get(name);
    if (method !== undefined && !method.isAbsent)
      writer.write(index * pointerSize, Storage.Pointer, method.global);
  }
  const table = compilation.declareData(`methods.${kind.name}`);
  table.data = writer.finish();
  table.alignment = pointerSize;
  table.attributes |= Attribute.Constant;
  layout.fields.methods = { id: table.id };
}
