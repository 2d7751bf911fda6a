/** Reads a stored program onto the present runtime, and refuses one that is not well formed. */
import { damaged, Reader } from "../../../ir/binary/stream.ts";
import { Func } from "../../../ir/function.ts";
import { type Global, GlobalKind, type SourceLocation } from "../../../ir/module.ts";
import type { Signature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { QuernError } from "../../../source/error.ts";
import { type Constant, HOLE, isReference, type Reference } from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import { Storage } from "../image/storage.ts";
import { managedSignature } from "../managed.ts";
import {
  bodySignature,
  FunctionKind,
  type ScriptFunction,
  type ScriptProgram,
  TrailingList,
} from "../program.ts";
import { compileLiteral } from "../regexp/literal.ts";
import { Patterns } from "../regexp/patterns.ts";
import { checkProgram } from "./check.ts";
import { CELL_CLASSES, CellKind, SCRIPT_VERSION, STORED_TYPES, Tag } from "./format.ts";
import { readBody } from "./read-body.ts";

/** The parser takes no more. */
const MOST_PARAMETERS = 0xffff;

export interface StoredProgram extends ScriptProgram {
  /** Its positions are below this. */
  readonly positionCount: number;
}

export function readProgram(bytes: Uint8Array, image: Image, mainName = "js.main"): StoredProgram {
  const input = new Reader(bytes);
  const version = input.unsigned();
  if (version > SCRIPT_VERSION) {
    const problem = `the script has format ${version}, and this Quern reads up to ${SCRIPT_VERSION}`;
    throw new QuernError(`${problem}; run it with a newer Quern`);
  }
  const isOpenWorld = input.flag();
  const strings = input.list(() => input.text());
  const places = readPlaces(new Reader(input.bytes()), strings);
  image.module.locate = (position) => places[position - 1] ?? null;
  const positionCount = places.length + 1;
  const reader = new ProgramReader(new Reader(input.bytes()), image, strings, positionCount);
  const program = { ...reader.read(mainName), isOpenWorld, positionCount };
  checkProgram(program, image);
  return program;
}

function readPlaces(input: Reader, strings: readonly string[]): SourceLocation[] {
  let place = { file: "", owner: "", line: 0, column: 0 };
  return input.list(() => {
    const step = input.signed();
    place = { ...place, line: place.line + (step >> 1), column: input.unsigned() };
    if ((step & 1) === 0) return place;
    place.file = strings[input.below(strings.length)];
    place.owner = strings[input.below(strings.length)];
    return place;
  });
}

export class ProgramReader {
  readonly globals: Global[] = [];
  private readonly cells: Reference[] = [];
  private readonly patterns: Patterns;

  constructor(
    readonly input: Reader,
    readonly image: Image,
    private readonly strings: readonly string[],
    readonly positionCount: number,
  ) {
    this.patterns = new Patterns(image);
  }

  read(mainName: string): Omit<ScriptProgram, "isOpenWorld"> {
    const { input, image, globals, patterns } = this;
    const sources = this.readSources();
    const functions = input
      .list(() => this.readHead(sources, mainName))
      .flatMap((one) => one ?? []);
    for (let left = input.count(); left > 0; left--) this.cells.push(this.readCell());
    for (const { body } of globals) readBody(this, body as Func);
    patterns.keepPropertyTables();
    return { module: image.module, main: globals[0] ?? damaged(), functions, patterns };
  }

  string(): string {
    return this.strings[this.input.below(this.strings.length)];
  }

  type(): Type {
    return STORED_TYPES[this.input.below(STORED_TYPES.length)];
  }

  ownFunction(): Global {
    return this.globals[this.input.below(this.globals.length)];
  }

  private named<Tags extends number>(tags: Record<string, Tags | string>): Tags {
    const tag = tags[this.string()];
    return typeof tag === "number" ? tag : damaged();
  }

  private readSources(): string[] {
    const { input } = this;
    const sources: string[] = [];
    for (let left = input.count(); left > 0; left--) {
      const distance = input.below(sources.length + 1);
      if (distance === 0) {
        sources.push(input.text());
        continue;
      }
      const outer = sources[sources.length - distance];
      const start = input.below(outer.length + 1);
      sources.push(outer.slice(start, start + input.below(outer.length - start + 1)));
    }
    return sources;
  }

  private readHead(sources: readonly string[], mainName: string): ScriptFunction | undefined {
    const { input, globals } = this;
    const { module } = this.image;
    const stem = this.string().replace(/[^\w.]/g, "_");
    const body =
      globals.length === 0
        ? module.declare(mainName, GlobalKind.Function)
        : module.declareUnique(stem, GlobalKind.Function);
    globals.push(body);
    body.position = input.below(this.positionCount);
    const open = (signature: Signature): void => {
      body.body = new Func(module.target, body.id, signature);
    };
    if (!input.flag()) {
      const parameters = input.list(() => this.type());
      if (parameters.includes(Type.Void)) damaged();
      open(managedSignature(parameters, this.type(), true));
      return undefined;
    }
    const script: ScriptFunction = {
      body,
      name: this.string(),
      kind: this.named<FunctionKind>(FunctionKind),
      trailingList: this.named<TrailingList>(TrailingList),
      length: input.below(MOST_PARAMETERS + 1),
      parameterCount: input.below(MOST_PARAMETERS + 1),
      source: sources[input.below(sources.length)],
      isStrict: input.flag(),
    };
    open(bodySignature(script.parameterCount, script.trailingList));
    return script;
  }

  private readCell(): Reference {
    const { input, image } = this;
    const kind: CellKind = input.below(CellKind.Plain + 1);
    if (kind === CellKind.Text) return image.text(this.string());
    if (kind === CellKind.Pattern) {
      const [source, flags] = [this.string(), this.string()];
      if (typeof compileLiteral(source, flags) === "string") damaged();
      return this.patterns.cellOf(source, flags);
    }
    const className = this.string();
    const names = CELL_CLASSES.get(className) ?? damaged();
    const layout = image.runtimeClass(className);
    const fields = input.list((): [string, Constant] => {
      const name = this.string();
      return [name, this.stored(names.includes(name) ? layout.fields[name].storage : damaged())];
    });
    if (names.some((name) => !fields.some(([given]) => given === name))) damaged();
    const items = input.list(() => this.stored(layout.items?.storage ?? damaged()));
    return image.cell(className, Object.fromEntries(fields), items);
  }

  private stored(storage: Storage): Constant {
    const tag: Tag = this.input.unsigned();
    if (storage === Storage.Pointer) return tag === Tag.Function ? this.ownFunction() : damaged();
    const constant = this.constant(tag);
    return storage === Storage.Tagged || !isReference(constant) ? constant : damaged();
  }

  constant(tag: Tag): Constant {
    const { input } = this;
    switch (tag) {
      case Tag.Undefined:
        return undefined;
      case Tag.Null:
        return null;
      case Tag.False:
      case Tag.True:
        return tag === Tag.True;
      case Tag.Hole:
        return HOLE;
      case Tag.Integer:
        return input.signed();
      case Tag.Double: {
        const bits = new DataView(new ArrayBuffer(8));
        bits.setInt32(0, input.unsigned());
        bits.setInt32(4, input.unsigned());
        return bits.getFloat64(0);
      }
      case Tag.String:
        return this.string();
      case Tag.Cell:
        return this.cells[input.below(this.cells.length)];
      case Tag.GlobalObject:
        return this.image.runtimeConstant("GlobalObject");
      case Tag.Native:
        return this.image.native(this.string()) ?? damaged();
      default:
        return damaged();
    }
  }
}
