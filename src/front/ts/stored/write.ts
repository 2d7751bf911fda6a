/** Writes a lowered program in the form that format.ts describes. */
import { DepthFirstOrder } from "../../../ir/analysis/order.ts";
import { Writer } from "../../../ir/binary/stream.ts";
import { dynamicName } from "../../../ir/dynamic.ts";
import type { Func } from "../../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { runtimeSymbol } from "../../../ir/managed.ts";
import { type Global, GlobalKind } from "../../../ir/module.ts";
import { OPS, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import {
  CellForm,
  type Constant,
  constantsOf,
  HOLE,
  isReference,
  type StaticCell,
} from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import { SUSPEND } from "../lower/suspension.ts";
import { FunctionKind, type ScriptFunction, type ScriptProgram, TrailingList } from "../program.ts";
import { CELL_CLASSES, CellKind, SCRIPT_VERSION, STORED_TYPES, Step, Tag } from "./format.ts";

/** Its functions must be in SSA form, and lowered against `asIfAllThrow`. */
export function writeProgram(program: ScriptProgram, image: Image): Uint8Array {
  return new ProgramWriter(program, image).write();
}

/** Numbers things as they are first met. */
class Numbering<Item> {
  readonly items: Item[] = [];
  private readonly numbers = new Map<Item, number>();

  of(item: Item): number {
    const number = this.numbers.get(item) ?? this.items.push(item) - 1;
    this.numbers.set(item, number);
    return number;
  }
}

function cannotStore(what: string): never {
  throw new Error(`bytecode cannot hold ${what}`);
}

class ProgramWriter {
  readonly strings = new Numbering<string>();
  readonly positions = new Numbering<number>();
  readonly functions = new Numbering<number>();
  private readonly cells = new Numbering<number>();
  private readonly globalObject: number;

  constructor(
    private readonly program: ScriptProgram,
    readonly image: Image,
  ) {
    this.globalObject = image.runtimeCell("GlobalObject").id;
    this.positions.of(0);
  }

  write(): Uint8Array {
    const { program } = this;
    const owners = program.module.globals.filter(({ body }) => body !== null);
    for (const { id } of [program.main, ...owners]) this.functions.of(id);
    const globals = this.functions.items.map((id) => program.module.globals[id]);
    const rest = new Writer();
    const scripts = new Map(program.functions.map((script) => [script.body, script]));
    const sources = this.writeSources(rest);
    rest.list(globals, (global) => this.writeHead(rest, global, scripts.get(global), sources));
    this.writeCells(rest, globals);
    for (const { body } of globals) new BodyWriter(this, rest, body as Func).write();
    const places = new Writer();
    this.writePlaces(places);

    const out = new Writer();
    out.unsigned(SCRIPT_VERSION);
    out.flag(program.isOpenWorld);
    out.list(this.strings.items, (text) => out.text(text));
    out.bytes(places.take());
    out.bytes(rest.take());
    return out.take();
  }

  /** The text of a function is mostly a piece of that of the function around it. */
  private writeSources(out: Writer): Map<ScriptFunction, number> {
    const ordered = this.program.functions.toSorted((a, b) => a.body.position - b.body.position);
    const open: { readonly text: string; readonly number: number; searchFrom: number }[] = [];
    let number = 0;
    out.list(ordered, ({ source }) => {
      let start = -1;
      while (open.length > 0) {
        const outer = open[open.length - 1];
        start = outer.text.indexOf(source, outer.searchFrom);
        if (start >= 0) break;
        open.pop();
      }
      const outer = open.at(-1);
      out.unsigned(outer === undefined ? 0 : number - outer.number);
      if (outer === undefined) out.text(source);
      else {
        outer.searchFrom = start;
        out.unsigned(start);
        out.unsigned(source.length);
      }
      open.push({ text: source, number: number++, searchFrom: 0 });
    });
    return new Map(ordered.map((script, index) => [script, index]));
  }

  private writeHead(
    out: Writer,
    global: Global,
    script: ScriptFunction | undefined,
    sources: ReadonlyMap<ScriptFunction, number>,
  ): void {
    this.writeString(out, global.name.replace(/\.\d+$/, ""));
    out.unsigned(this.positions.of(global.position));
    out.flag(script !== undefined);
    if (script === undefined) {
      const { parameters, results } = (global.body as Func).signature;
      out.list(parameters, ({ type }) => writeType(out, type));
      writeType(out, results.length === 2 ? results[0].type : Type.Void);
      return;
    }
    for (const text of [script.name, FunctionKind[script.kind], TrailingList[script.trailingList]])
      this.writeString(out, text);
    for (const number of [script.length, script.parameterCount, sources.get(script) ?? 0])
      out.unsigned(number);
    out.flag(script.isStrict);
  }

  /** A cell is made after those that it names, so the order of their globals serves. */
  private writeCells(out: Writer, globals: readonly Global[]): void {
    const { image } = this;
    const used = new Set<StaticCell>();
    const note = (constant: Constant): void => {
      const cell = isReference(constant) ? image.cells.get(constant.id) : undefined;
      const isValue = cell?.form === CellForm.Atom ? cell.isInterned : cell?.kind === "HeapNumber";
      if (cell !== undefined && !isValue) used.add(cell);
    };
    for (const { body } of globals) {
      for (let value = 1 as Value; body !== null && value < body.valueCount; value++)
        note(image.cellNamedBy(body, value));
    }
    for (const cell of used) {
      if (cell.form !== CellForm.Atom && cell.kind !== "Pattern") constantsOf(cell).forEach(note);
    }
    const ordered = [...used].sort((one, other) => one.id - other.id);
    out.list(ordered, (cell) => {
      this.writeCell(out, cell);
      this.cells.of(cell.id);
    });
  }

  private writeCell(out: Writer, cell: StaticCell): void {
    const literal = this.program.patterns?.literalOf(cell);
    if (cell.form === CellForm.Atom) {
      out.unsigned(CellKind.Text);
      this.writeString(out, cell.text);
    } else if (literal !== undefined) {
      out.unsigned(CellKind.Pattern);
      this.writeString(out, literal.source);
      this.writeString(out, literal.flags);
    } else if (cell.form === CellForm.Plain && CELL_CLASSES.has(cell.kind)) {
      out.unsigned(CellKind.Plain);
      this.writeString(out, cell.kind);
      out.list(Object.entries(cell.fields), ([name, value]) => {
        if (!CELL_CLASSES.get(cell.kind)?.includes(name)) cannotStore(`${cell.kind}.${name}`);
        this.writeString(out, name);
        this.writeConstant(out, value);
      });
      out.list(cell.items, (item) => this.writeConstant(out, item));
    } else cannotStore(`a cell of the class ${cell.kind}`);
  }

  private writePlaces(out: Writer): void {
    let lastLine = 0;
    let lastOwner = "";
    out.list(this.positions.items.slice(1), (position) => {
      const { file, owner, line, column } =
        this.program.module.locate(position) ?? cannotStore("a place");
      const isElsewhere = lastOwner !== `${file} ${owner}`;
      out.signed((line - lastLine) * 2 + Number(isElsewhere));
      out.unsigned(column);
      for (const text of isElsewhere ? [file, owner ?? ""] : []) this.writeString(out, text);
      lastLine = line;
      lastOwner = `${file} ${owner}`;
    });
  }

  writeString(out: Writer, text: string): void {
    out.unsigned(this.strings.of(text));
  }

  writeConstant(out: Writer, constant: Constant): void {
    if (constant === undefined) out.unsigned(Tag.Undefined);
    else if (constant === null) out.unsigned(Tag.Null);
    else if (typeof constant === "boolean") out.unsigned(constant ? Tag.True : Tag.False);
    else if (typeof constant === "number") writeNumber(out, constant);
    else if (typeof constant === "bigint") cannotStore("raw bits");
    else if (typeof constant === "string") {
      out.unsigned(Tag.String);
      this.writeString(out, constant);
    } else if (constant.id === HOLE.id) out.unsigned(Tag.Hole);
    else if (constant.id === this.globalObject) out.unsigned(Tag.GlobalObject);
    else if (this.image.nativeNames.has(constant.id)) {
      out.unsigned(Tag.Native);
      this.writeString(out, this.image.nativeNames.get(constant.id) ?? "");
    } else {
      const isFunction = this.image.module.globals[constant.id].kind === GlobalKind.Function;
      const numbering = isFunction ? this.functions : this.cells;
      const { length } = numbering.items;
      out.unsigned(isFunction ? Tag.Function : Tag.Cell);
      out.unsigned(numbering.of(constant.id));
      if (numbering.items.length > length) cannotStore("what is not the program's own");
    }
  }
}

function writeType(out: Writer, type: Type): void {
  if (!STORED_TYPES.includes(type)) cannotStore(`the type ${Type[type]}`);
  out.unsigned(STORED_TYPES.indexOf(type));
}

function writeNumber(out: Writer, number: number): void {
  if (Object.is(number, number | 0)) {
    out.unsigned(Tag.Integer);
    out.signed(number);
    return;
  }
  const bits = new DataView(new ArrayBuffer(8));
  bits.setFloat64(0, number);
  out.unsigned(Tag.Double);
  out.unsigned(bits.getInt32(0));
  out.unsigned(bits.getInt32(4));
}

/** Blocks go in reverse postorder, so that an operand is a distance back to its definition. */
class BodyWriter {
  private readonly order: DepthFirstOrder;
  private readonly numbers: Int32Array;
  private count = 0;
  private position = 0;

  constructor(
    private readonly program: ProgramWriter,
    private readonly out: Writer,
    private readonly fn: Func,
  ) {
    this.order = new DepthFirstOrder(fn);
    this.numbers = new Int32Array(fn.valueCount);
  }

  write(): void {
    const { fn, out } = this;
    const blocks = this.order.reversePostorder;
    out.list(blocks.slice(1), (block) =>
      out.list(fn.parameters(block), (parameter) => writeType(out, fn.type(parameter))),
    );
    for (const block of blocks) {
      for (const parameter of fn.parameters(block)) this.define(parameter);
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst))
        this.writeInstruction(inst, block);
    }
  }

  private define(value: Value): void {
    this.numbers[value] = ++this.count;
  }

  private start(step: Step, inst: Value): void {
    const position = this.program.positions.of(this.fn.position(inst));
    this.out.unsigned(step);
    if (step > Step.Suspend) return;
    this.out.signed(position - this.position);
    this.position = position;
  }

  private writeInstruction(inst: Value, block: Block): void {
    const { fn, out } = this;
    switch (fn.op(inst)) {
      case Op.CellOf:
        break;
      case Op.Dynamic:
        this.start(Step.Operation, inst);
        this.program.writeString(out, dynamicName(fn.immediate(inst)));
        this.writeOperands(fn.arguments(inst));
        if (fn.type(inst) !== Type.Void) this.writeResult(Step.Value, inst);
        break;
      case Op.Call:
        this.writeCall(inst);
        break;
      case Op.Result:
        this.writeResult(fn.immediate(inst) === 0 ? Step.Value : Step.Status, inst);
        break;
      case Op.Eq:
        out.unsigned(Step.Equal);
        this.writeOperand(fn.first(inst));
        this.writeOperand(fn.second(inst));
        this.define(inst);
        break;
      case Op.Jump:
        out.unsigned(Step.Jump);
        break;
      case Op.Branch:
        out.unsigned(Step.Branch);
        this.writeOperand(fn.first(inst));
        break;
      case Op.Return:
        out.unsigned(Step.Return);
        this.writeOperands(fn.arguments(inst));
        break;
      case Op.Unreachable:
        out.unsigned(Step.Unreachable);
        break;
      default:
        cannotStore(`the operation '${OPS[fn.op(inst)].name}'`);
    }
    for (let way = 0; inst === fn.terminator(block) && way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      out.unsigned(this.order.rank(fn.edgeTarget(edge)));
      for (const value of fn.edgeArguments(edge)) this.writeOperand(value);
    }
  }

  private writeResult(step: Step, value: Value): void {
    this.out.unsigned(step);
    this.define(value);
  }

  private writeCall(inst: Value): void {
    const { fn, out, program } = this;
    const { id, name, body } = program.image.module.globals[fn.immediate(fn.first(inst))];
    const step = body !== null ? Step.OwnCall : name === SUSPEND ? Step.Suspend : Step.RuntimeCall;
    this.start(step, inst);
    if (step === Step.OwnCall) out.unsigned(program.functions.of(id));
    if (step === Step.RuntimeCall) program.writeString(out, name.slice(runtimeSymbol("").length));
    this.writeOperands(fn.arguments(inst));
    if (fn.type(inst) !== Type.Void) this.writeResult(Step.Status, inst);
  }

  private writeOperands(values: readonly Value[]): void {
    this.out.list(values, (value) => this.writeOperand(value));
  }

  private writeOperand(value: Value): void {
    const { fn, out, program } = this;
    const type = fn.type(value);
    if (this.numbers[value] !== 0) {
      out.unsigned(Tag.Defined);
      out.unsigned(this.count - this.numbers[value]);
    } else if (fn.op(value) === Op.Undefined) {
      out.unsigned(Tag.Unset);
      writeType(out, type);
    } else if (fn.op(value) === Op.GlobalAddress) {
      program.writeConstant(out, { id: fn.immediate(value) });
    } else if (type === Type.Ref) {
      const cell = program.image.cellNamedBy(fn, value);
      const isText = cell?.form === CellForm.Atom && !cell.isInterned;
      const constant = program.image.constantOf(fn, value) ?? cannotStore("an unknown operand");
      program.writeConstant(out, isText ? cell : constant.value);
    } else {
      out.unsigned(type === Type.I32 ? Tag.Flag : Tag.Count);
      out.signed(fn.low(value));
    }
  }
}
