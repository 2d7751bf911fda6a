/** Prints the IR's text form, which docs/internals/ir.md describes and parse.ts reads back. */

import { MEMBER_SHIFT } from "../access.ts";
import { DepthFirstOrder } from "../analysis/order.ts";
import { dynamicName } from "../dynamic.ts";
import { type Func, type Slot, WHOLE_SCOPE } from "../function.ts";
import { type Block, NO_VALUE, type Value } from "../ids.ts";
import { type Data, type Global, type Module, NO_GLOBAL } from "../module.ts";
import { fixedOperandCount, hasTrait, Immediate, OPS, Op, Trait } from "../ops.ts";
import type { Parameter, Signature } from "../signature.ts";
import { TYPE_NAMES, Type } from "../types.ts";
import {
  ATTRIBUTE_WORDS,
  CONVENTION_WORDS,
  EXTENSION_WORDS,
  flagWords,
  isAccess,
  KIND_WORDS,
  LINKAGE_WORDS,
  TLS_WORDS,
  VISIBILITY_WORDS,
} from "./spelling.ts";

/** A line of a function's text. A block's first line has the block; an instruction's, its position. */
export interface IrLine {
  readonly text: string;
  readonly position: number;
  readonly block?: Block;
}

/** What a function's blocks, values and slots are called. Texts that share one can be compared. */
export class Numbering {
  readonly blocks = new Map<Block, number>();
  readonly values = new Map<Value, number>();
  readonly slots = new Map<number, number>();
}

export function printModule(module: Module, printBody = printFunction): string {
  const lines = [`target ${JSON.stringify(module.target.name)}`];
  if (module.isManaged) lines.push(module.countsReferences ? "managed counted" : "managed");
  if (module.allowsInterposition) lines.push("interposable");
  for (const { text } of module.assembly) lines.push(`assembly ${JSON.stringify(text)}`);
  const texts = module.globals.map((global) =>
    global.body === null
      ? words(printHeading(module, global), printData(module, global.data))
      : `\n${printBody(module, global.body)}`,
  );
  // A script's module declares the whole runtime, which would bury the program.
  const definitions = module.isManaged
    ? texts.filter((_, id) => module.globals[id].isDefined())
    : [];
  const mentioned = new Set(definitions.join("\n").match(/@("[^"]*"|[\w.$]+)/g));
  for (const global of module.globals) {
    const isNoise =
      module.isManaged && !global.isDefined() && !mentioned.has(nameOf(module, global.id));
    if (!isNoise) lines.push(texts[global.id]);
  }
  for (const { global, priority } of module.constructors) {
    lines.push(`constructor ${nameOf(module, global)} ${priority}`);
  }
  for (const { global, priority } of module.destructors) {
    lines.push(`destructor ${nameOf(module, global)} ${priority}`);
  }
  return `${lines.join("\n")}\n`;
}

/** Prints one function, with a comment that points out the `marked` instruction. */
export function printFunction(module: Module, fn: Func, marked = NO_VALUE): string {
  const lines = new FunctionPrinter(module, fn, new Numbering()).list(marked);
  return lines.map(({ text }) => text).join("\n");
}

export function listFunction(module: Module, fn: Func, numbering: Numbering): IrLine[] {
  return new FunctionPrinter(module, fn, numbering).list(NO_VALUE);
}

function numberIn<Item>(numbers: Map<Item, number>, item: Item): number {
  const number = numbers.get(item) ?? numbers.size;
  numbers.set(item, number);
  return number;
}

function words(...parts: string[]): string {
  return parts.filter((part) => part !== "").join(" ");
}

function nameOf(module: Module, global: number): string {
  const { name } = module.globals[global];
  return `@${/^[\w.$]+$/.test(name) ? name : JSON.stringify(name)}`;
}

function signedOffset(offset: number): string {
  return offset === 0 ? "" : offset > 0 ? `+${offset}` : `${offset}`;
}

function printHeading(module: Module, global: Global): string {
  return words(
    KIND_WORDS[global.kind],
    nameOf(module, global.id),
    LINKAGE_WORDS[global.linkage],
    VISIBILITY_WORDS[global.visibility],
    TLS_WORDS[global.tlsModel],
    ...ATTRIBUTE_WORDS.filter((_, bit) => global.has(1 << bit)),
    global.alignment === 1 ? "" : `align ${global.alignment}`,
    global.section === "" ? "" : `section ${JSON.stringify(global.section)}`,
    global.aliasOf === NO_GLOBAL ? "" : `alias ${nameOf(module, global.aliasOf)}`,
  );
}

function printData(module: Module, data: Data | null): string {
  if (data === null) return "";
  const text = Array.from(data.bytes, (byte) => String.fromCharCode(byte)).join("");
  const relocations = data.relocations.map(({ offset, size, target, minus, addend }) => {
    const difference = minus === NO_GLOBAL ? "" : ` minus ${nameOf(module, minus)}`;
    return `, ${offset}:${size} ${nameOf(module, target)}${signedOffset(addend)}${difference}`;
  });
  return `= ${data.size} ${JSON.stringify(text)}${relocations.join("")}`;
}

function printParameter({ type, extension, aggregate }: Parameter): string {
  if (aggregate === null) return words(TYPE_NAMES[type], EXTENSION_WORDS[extension]);
  const leaves = aggregate.leaves.map((leaf) => `${leaf.offset}:${TYPE_NAMES[leaf.type]}`);
  const { isComplex, isUniform, isFlat, memberAlignment, alignment } = aggregate;
  const traits = words(
    isComplex ? "complex" : "",
    isUniform ? "uniform" : "",
    isFlat ? "flat" : "",
    memberAlignment === alignment ? "" : `members ${memberAlignment}`,
  );
  return `{${words(`${aggregate.size} align ${aggregate.alignment}`, traits, ...leaves)}}`;
}

function printSignature(signature: Signature): string {
  const parameters = signature.parameters.map(printParameter);
  if (signature.fixedCount >= 0) parameters.splice(signature.fixedCount, 0, "...");
  const results = signature.results.map(printParameter).join(", ");
  return words(
    `(${parameters.join(", ")}) -> (${results})`,
    CONVENTION_WORDS[signature.convention],
  );
}

function printSlot(slot: Slot, index: number): string {
  const isScoped = slot.scopeStart !== 0 || slot.scopeEnd !== WHOLE_SCOPE;
  return words(
    `  slot $${index} ${slot.size} align ${slot.alignment}`,
    slot.holdsArray ? "array" : "",
    isScoped ? `scope ${slot.scopeStart} ${slot.scopeEnd}` : "",
    slot.inlinedCall === 0 ? "" : `call ${slot.inlinedCall}`,
  );
}

/** Numbers blocks, values and slots as they appear, so that equal functions print the same. */
class FunctionPrinter {
  private readonly module: Module;
  private readonly fn: Func;
  private readonly blocks: readonly Block[];
  private readonly numbering: Numbering;
  private readonly usedSlots = new Set<number>();

  constructor(module: Module, fn: Func, numbering: Numbering) {
    this.numbering = numbering;
    this.module = module;
    this.fn = fn;
    this.blocks = fn.layout?.order ?? new DepthFirstOrder(fn).reversePostorder;
    for (const block of this.blocks) {
      numberIn(numbering.blocks, block);
      for (const parameter of fn.parameters(block)) numberIn(numbering.values, parameter);
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (this.hasName(inst)) numberIn(numbering.values, inst);
      }
    }
  }

  list(marked: Value): IrLine[] {
    const { fn, module, numbering } = this;
    const body: IrLine[] = [];
    for (const block of this.blocks) {
      const parameters = fn.parameters(block).map((parameter) => this.definition(parameter));
      const list = parameters.length === 0 ? "" : `(${parameters.join(", ")})`;
      const frequency = fn.layout === null ? "" : ` ; ${fn.layout.frequency[block].toPrecision(3)}`;
      body.push({
        text: `b${numbering.blocks.get(block)}${list}:${frequency}`,
        position: 0,
        block,
      });
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const text = `  ${this.instruction(inst)}${inst === marked ? " ; <-- here" : ""}`;
        body.push({ text, position: fn.position(inst) });
      }
    }
    const global = module.globals[fn.global];
    const heading = `${printHeading(module, global)} ${printSignature(fn.signature)} {`;
    const declarations = [
      ...(fn.callsReturnsTwice ? ["  calls_returns_twice"] : []),
      ...fn.labels.map((label) => `  label ${nameOf(module, label)}`),
      ...Array.from(this.usedSlots, (slot) =>
        printSlot(fn.slots[slot], numberIn(numbering.slots, slot)),
      ),
    ];
    return [{ text: heading, position: global.position }].concat(
      declarations.map((text) => ({ text, position: 0 })),
      body,
      { text: "}", position: 0 },
    );
  }

  private hasName(inst: Value): boolean {
    return this.fn.type(inst) !== Type.Void || this.fn.op(this.fn.next(inst)) === Op.Result;
  }

  private definition(value: Value): string {
    return `${this.value(value)}: ${TYPE_NAMES[this.fn.type(value)]}`;
  }

  private value(value: Value): string {
    const { fn } = this;
    const type = TYPE_NAMES[fn.type(value)];
    switch (fn.op(value)) {
      case Op.Integer:
        return `${type} ${fn.isSmallInteger(value) ? fn.low(value) : BigInt.asIntN(64, fn.bits(value))}`;
      case Op.Float:
      case Op.Wide:
        return `${type} 0x${fn.bits(value).toString(16)}`;
      case Op.Undefined:
        return `${type} undefined`;
      case Op.GlobalAddress:
        return nameOf(this.module, fn.immediate(value)) + signedOffset(fn.addressOffset(value));
      case Op.SlotAddress: {
        const slot = fn.immediate(value);
        this.usedSlots.add(slot);
        return `$${numberIn(this.numbering.slots, slot)}${signedOffset(fn.addressOffset(value))}`;
      }
      default:
        return `%${this.numbering.values.get(value) ?? `missing${value}`}`;
    }
  }

  private values(values: readonly Value[]): string {
    return values.map((value) => this.value(value)).join(", ");
  }

  private instruction(inst: Value): string {
    const { fn } = this;
    const op = fn.op(inst);
    const fixed = Array.from({ length: fixedOperandCount(op) }, (_, at) => fn.operand(inst, at));
    return words(
      this.hasName(inst) ? `${this.definition(inst)} =` : "",
      OPS[op].name,
      this.values(fixed),
      hasTrait(op, Trait.HasArguments) ? `(${this.values(fn.arguments(inst))})` : "",
      this.immediate(inst),
      this.flags(inst),
      hasTrait(op, Trait.Terminator) ? this.edges(fn.blockOf(inst)) : "",
    );
  }

  private immediate(inst: Value): string {
    const { fn } = this;
    switch (OPS[fn.op(inst)].immediate) {
      case Immediate.None:
        return "";
      case Immediate.Number:
        return fn.immediate(inst) === 0 ? "" : `#${fn.immediate(inst)}`;
      case Immediate.Global:
        return nameOf(this.module, fn.immediate(inst));
      case Immediate.Signature:
        return `as ${printSignature(fn.callSignature(inst))}`;
      case Immediate.Assembly:
        return JSON.stringify(JSON.stringify(fn.assembly(inst)));
      case Immediate.Dynamic:
        return `#${dynamicName(fn.immediate(inst))}`;
      case Immediate.Table:
        return `[${this.tableEntries(inst).join(", ")}]`;
    }
  }

  private tableEntries(inst: Value): string[] {
    const { fn } = this;
    if (fn.op(inst) === Op.IndirectJump) {
      return fn.table(inst).map((label) => nameOf(this.module, label));
    }
    if (fn.op(inst) !== Op.Switch) return fn.table(inst).map(String);
    return fn
      .switchCases(inst)
      .map(({ low, high, edge }) => `${low}${low === high ? "" : ` ... ${high}`}: ${edge}`);
  }

  private flags(inst: Value): string {
    const op = this.fn.op(inst);
    const flags = this.fn.flags(inst);
    if (flags === 0) return "";
    const set = flagWords(op).filter(({ mask, bits }) => (flags & mask) === bits);
    const member = isAccess(op) ? flags >> MEMBER_SHIFT : 0;
    return words(...set.map(({ word }) => `!${word}`), member === 0 ? "" : `!${member - 1}`);
  }

  private edges(block: Block): string {
    const { fn } = this;
    const edges = Array.from({ length: fn.successorCount(block) }, (_, index) => {
      const values = fn.edgeArguments(fn.edge(block, index));
      const list = values.length === 0 ? "" : `(${this.values(values)})`;
      return `b${this.numbering.blocks.get(fn.successor(block, index))}${list}`;
    });
    return edges.length === 0 ? "" : `-> ${edges.join(", ")}`;
  }
}
