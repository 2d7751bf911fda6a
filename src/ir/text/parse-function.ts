/**
 * Reads a function's body from text. A first look declares every block and named value, so that
 * the blocks may come in any order.
 */

import { MEMBER_SHIFT } from "../access.ts";
import { findDynamic } from "../dynamic.ts";
import { Func } from "../function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../ids.ts";
import type { InlineAssembly } from "../inline-assembly.ts";
import type { Global, Module } from "../module.ts";
import { hasTrait, Immediate, OPS, Op, Trait } from "../ops.ts";
import { Type } from "../types.ts";
import type { SwitchCase } from "../values.ts";
import { parseGlobal, parseSignature, parseType } from "./parse-types.ts";
import { END_OF_LINE, type Scanner } from "./scanner.ts";
import { flagWords } from "./spelling.ts";

// body = signature "{" declaration* block+ "}"
export function parseBody(scanner: Scanner, module: Module, global: Global): Func {
  const fn = new Func(module.target, global.id, parseSignature(scanner));
  scanner.expect("{");
  new BodyParser(scanner, module, fn).run();
  return fn;
}

class BodyParser {
  private readonly scanner: Scanner;
  private readonly module: Module;
  private readonly fn: Func;
  private readonly opNames = Object.values(OPS).map((info) => info.name);
  private readonly blocks = new Map<string, Block>();
  private readonly values = new Map<string, Value>();
  private readonly slots = new Map<string, number>();

  constructor(scanner: Scanner, module: Module, fn: Func) {
    this.scanner = scanner;
    this.module = module;
    this.fn = fn;
  }

  run(): void {
    const { scanner } = this;
    const start = scanner.index;
    this.eachLine(() => this.declareLine());
    scanner.index = start;
    let block = ENTRY;
    this.eachLine(() => {
      if (this.atBlock()) block = this.named(this.blocks);
      else if (!["slot", "label", "calls_returns_twice"].includes(scanner.peek()))
        this.instruction(block);
    });
  }

  /** Calls `read` at the start of each line up to the closing brace, and skips what it leaves. */
  private eachLine(read: () => void): void {
    const { scanner } = this;
    for (scanner.skipBlankLines(); !scanner.accept("}"); scanner.skipBlankLines()) {
      read();
      while (scanner.take() !== END_OF_LINE);
    }
  }

  private atBlock(): boolean {
    return /^b\d+$/.test(this.scanner.peek());
  }

  private declareLine(): void {
    const { scanner, fn } = this;
    if (this.atBlock()) this.declareBlock();
    else if (scanner.accept("slot")) this.declareSlot();
    else if (scanner.accept("label")) fn.labels.push(parseGlobal(scanner, this.module).id);
    else if (scanner.accept("calls_returns_twice")) fn.callsReturnsTwice = true;
    else if (scanner.peek().startsWith("%"))
      this.declareValue((type) => fn.create(Op.Nop, type, 0, 0, 0));
  }

  // block = name ("(" (value ":" type)* ")")? ":" instruction+
  private declareBlock(): void {
    const { scanner, fn } = this;
    const block = this.blocks.size === 0 ? ENTRY : fn.addBlock();
    this.blocks.set(scanner.take(), block);
    if (block === ENTRY) fn.detachParameters(ENTRY);
    if (scanner.accept("("))
      scanner.list(")", () => this.declareValue((type) => fn.addParameter(block, type)));
  }

  // declaration = "slot" name size "align" alignment "array"? ("scope" start end)? ("call" number)?
  private declareSlot(): void {
    const { scanner, fn } = this;
    this.slots.set(scanner.take(), fn.slots.length);
    const size = scanner.number();
    scanner.expect("align");
    const index = fn.addSlot(size, scanner.number(), scanner.accept("array"));
    const slot = fn.slots[index];
    if (scanner.accept("scope"))
      [slot.scopeStart, slot.scopeEnd] = [scanner.number(), scanner.number()];
    if (scanner.accept("call")) slot.inlinedCall = scanner.number();
  }

  private declareValue(create: (type: Type) => Value): void {
    const { scanner } = this;
    if (this.values.has(scanner.peek())) scanner.fail("defined twice");
    const name = scanner.take();
    scanner.expect(":");
    this.values.set(name, create(parseType(scanner)));
  }

  private named<Item>(items: ReadonlyMap<string, Item>): Item {
    const item = items.get(this.scanner.peek()) ?? this.scanner.fail("unknown name");
    this.scanner.take();
    return item;
  }

  // instruction = (value ":" type "=")? op operand* ("(" operand* ")")? immediate? flag* edges?
  private instruction(block: Block): void {
    const { scanner, fn } = this;
    const isNamed = scanner.peek().startsWith("%");
    const inst = isNamed ? this.named(this.values) : fn.create(Op.Nop, Type.Void, 0, 0, 0);
    if (isNamed) {
      scanner.index += 2;
      scanner.expect("=");
    }
    const op: Op = scanner.acceptWord(this.opNames);
    if (op <= Op.SlotAddress || fn.isTerminated(block)) scanner.fail("expected an instruction");
    fn.rewrite(inst, op, NO_VALUE);
    for (let index = 0; index < OPS[op].operands; index++) {
      if (index > 0) scanner.expect(",");
      fn.setOperand(inst, index, this.operand());
    }
    if (hasTrait(op, Trait.HasArguments)) fn.setArguments(inst, this.operandList());
    if (OPS[op].immediate !== Immediate.None) fn.setImmediate(inst, this.immediate(op));
    fn.setFlags(inst, this.flags(op));
    fn.insert(inst, block, NO_VALUE);
    if (scanner.accept("->")) {
      do fn.addEdge(block, this.named(this.blocks), this.operandList());
      while (scanner.accept(","));
    }
    if (scanner.peek() !== END_OF_LINE) scanner.fail("expected the end of the line");
  }

  private operandList(): Value[] {
    return this.scanner.accept("(") ? this.scanner.list(")", () => this.operand()) : [];
  }

  // operand = value | (slot | global) offset? | type (number | "undefined")
  private operand(): Value {
    const { scanner, fn } = this;
    const sigil = scanner.peek()[0];
    if (sigil === "%") return this.named(this.values);
    if (sigil === "$") return fn.slotAddress(this.named(this.slots), scanner.offset());
    if (sigil === "@")
      return fn.globalAddress(parseGlobal(scanner, this.module).id, scanner.offset());
    const type = parseType(scanner);
    return scanner.accept("undefined")
      ? fn.undefinedValue(type)
      : fn.fromBits(type, scanner.bigNumber());
  }

  private immediate(op: Op): number {
    const { scanner, fn } = this;
    switch (OPS[op].immediate) {
      case Immediate.Global:
        return parseGlobal(scanner, this.module).id;
      case Immediate.Signature:
        scanner.expect("as");
        return fn.signatures.push(parseSignature(scanner)) - 1;
      case Immediate.Assembly:
        return fn.assemblies.push(this.assembly()) - 1;
      case Immediate.Dynamic:
        scanner.expect("#");
        return findDynamic(scanner.take()) ?? scanner.fail("unknown dynamic operation");
      case Immediate.Table:
        return this.table(op);
      default:
        return scanner.accept("#") ? scanner.number() : 0;
    }
  }

  private assembly(): InlineAssembly {
    try {
      return JSON.parse(this.scanner.string());
    } catch {
      return this.scanner.fail("expected inline assembly as JSON in a string");
    }
  }

  private table(op: Op): number {
    const { scanner, fn } = this;
    scanner.expect("[");
    if (op === Op.Switch) return fn.createSwitchTable(scanner.list("]", () => this.switchCase()));
    const entry = (): number =>
      op === Op.IndirectJump ? parseGlobal(scanner, this.module).id : scanner.number();
    return fn.lists.create(scanner.list("]", entry));
  }

  // case = number ("..." number)? ":" edge
  private switchCase(): SwitchCase {
    const { scanner } = this;
    const low = scanner.bigNumber();
    const high = scanner.accept("...") ? scanner.bigNumber() : low;
    scanner.expect(":");
    return { low, high, edge: scanner.number() };
  }

  // flag = "!" (word | member offset)
  private flags(op: Op): number {
    const { scanner } = this;
    const known = flagWords(op);
    let flags = 0;
    while (scanner.accept("!")) {
      const index = scanner.acceptWord(known.map(({ word }) => word));
      flags |= index >= 0 ? known[index].bits : (scanner.number() + 1) << MEMBER_SHIFT;
    }
    return flags;
  }
}
