/**
 * The interpreter's instruction set. A *form* is a tree of IR operations over registers and
 * constants, and what is done with its value. The translator matches the trees, and the handlers
 * are generated from them, so a row here is all that a new instruction needs.
 *
 * An instruction is a row of 32-bit words: its opcode, and then its fields. A register is its
 * offset in the frame.
 */
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import {
  areSame,
  arithmetic,
  compare,
  constant,
  load,
  type Pattern,
  register,
  signExtend,
  store,
  typed,
} from "./patterns.ts";

export enum Action {
  /** Puts the tree's value in a register. */
  Set,
  /** The tree is a store, or moves the stack pointer. */
  Effect,
  Branch,
  /** Goes by a table, whose last entry serves any index past its end. */
  Table,
  Jump,
  /** See `CallField`. The tree gives the slot. */
  Call,
  /** As `Call`, after checking the callee's type. */
  CheckedCall,
  /** As the two above, but an interpreted callee takes over the frame. */
  TailCall,
  CheckedTailCall,
  /** Writes up to two trees' values to the registers that the call named. */
  Return,
  /** Notes in a `jmp_buf`, and beside the value of `setjmp`, where `longjmp` is to go on. */
  MarkJump,
  Trap,
  /** Leaves the interpreter. */
  Exit,
}

export enum Field {
  Word,
  Input,
  Output,
  Target,
  /** The size of the frame that the instruction is in. */
  FrameSize,
}

/** The last words of every call, by their distance in bytes from the instruction after it. */
export enum CallField {
  Type = -20,
  ArgumentBytes = -16,
  FrameSize = -12,
  FirstResult = -8,
  SecondResult = -4,
}

export const WORD_SIZE = 4;

export class Form {
  /** A table's last field stands for all its entries. */
  readonly fields: Field[] = [];
  /** Of two forms that match, the heavier does more. */
  weight = 0;
  mayTrap: boolean;

  constructor(
    readonly opcode: number,
    readonly action: Action,
    readonly trees: readonly Pattern[],
  ) {
    this.mayTrap = isCall(action) || action === Action.Trap;
    for (const tree of trees) this.addFields(tree);
    this.fields.push(...actionFields(action));
  }

  fieldAt(index: number): Field {
    return this.fields[Math.min(index, this.fields.length - 1)];
  }

  private addFields({ op, type, operands }: Pattern): void {
    if (op === Op.Parameter) {
      this.fields.push(Field.Input);
      return;
    }
    this.weight++;
    for (const operand of operands) this.addFields(operand);
    const isAccess = op === Op.Load || op === Op.Store;
    const words = op === Op.Integer ? wordCount(type) : isAccess ? 1 : 0;
    for (let index = 0; index < words; index++) this.fields.push(Field.Word);
    this.mayTrap ||= isAccess || (op >= Op.SDiv && op <= Op.URem);
  }
}

export function isCall(action: Action): boolean {
  return action >= Action.Call && action <= Action.CheckedTailCall;
}

export function wordCount(type: Type): number {
  return bitWidth(type) / 32;
}

function actionFields(action: Action): Field[] {
  if (isCall(action)) return [Field.Word, Field.Word, Field.FrameSize, Field.Output, Field.Output];
  switch (action) {
    case Action.Set:
      return [Field.Output];
    case Action.Branch:
      return [Field.Target, Field.Target];
    case Action.Table:
      return [Field.Word, Field.Target];
    case Action.Jump:
    case Action.MarkJump:
      return [Field.Target];
    default:
      return [];
  }
}

const { I8, I16, I32, I64, F32, F64, I8x16: V128, Void } = Type;

function opsFrom(first: Op, last: Op): Op[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** What a tree is looked up by: its root's op, and the type or the op that tells most about it. */
export function formKey(action: Action, op: Op, detail: number): number {
  return (action << 16) | (op << 8) | detail;
}

/** Two instructions in a row that one handler does. The second keeps its own opcode. */
export interface Pair {
  readonly opcode: number;
  readonly first: Form;
  readonly second: Form;
}

export class InstructionSet {
  readonly forms: Form[] = [];
  readonly pairs: Pair[] = [];
  readonly jump = this.add(Action.Jump);
  readonly trap = this.add(Action.Trap);
  readonly exit = this.add(Action.Exit);
  readonly markJump = this.add(Action.MarkJump, register(I32), register(I32));
  readonly call = this.add(Action.Call, constant(I32));
  readonly checkedCall = this.add(Action.CheckedCall, register(I32));
  readonly tailCall = this.add(Action.TailCall, constant(I32));
  readonly checkedTailCall = this.add(Action.CheckedTailCall, register(I32));
  readonly gateCall = this.add(Action.Call, register(I32));
  readonly returnNothing = this.add(Action.Return);
  /** By the words that they move. */
  readonly copies: Form[] = [];
  readonly constants: Form[] = [];
  /** By the words of each result, joined. */
  readonly returns = new Map([["", this.returnNothing]]);
  /** By `formKey`, the heaviest first. */
  private readonly candidates = new Map<number, Form[]>();
  private readonly pairOpcodes = new Map<number, number>();

  constructor() {
    for (const type of [I32, I64, V128]) {
      this.copies[wordCount(type)] = this.add(Action.Set, register(type));
      this.constants[wordCount(type)] = this.add(Action.Set, constant(type));
    }
    for (const types of [[I32], [I64], [I64, I32], [I32, I32], [I64, I64]])
      this.returns.set(
        types.map(wordCount).join(),
        this.add(Action.Return, ...types.map(register)),
      );
    this.addIntegerArithmetic();
    this.addFloatArithmetic();
    this.addAccesses();
    this.addBranches();
    const scripts = this.addScriptForms();

    for (const forms of this.candidates.values()) forms.sort((a, b) => b.weight - a.weight);
    this.addPairs();
    this.pair(scripts.firsts, scripts.seconds);
  }

  find(key: number): readonly Form[] {
    return this.candidates.get(key) ?? [];
  }

  /** The opcode that does both, if there is one. */
  pairOf(first: Form, second: Form): number | undefined {
    return this.pairOpcodes.get(first.opcode * this.forms.length + second.opcode);
  }

  private add(action: Action, ...trees: Pattern[]): Form {
    const form = new Form(this.forms.length, action, trees);
    this.forms.push(form);
    return form;
  }

  /** Adds a form that the translator is to look for. */
  private offer(action: Action, tree: Pattern): Form {
    const form = this.add(action, tree);
    const key = formKey(action, tree.op, tree.op === Op.Parameter ? Void : tree.source);
    this.candidates.set(key, [...this.find(key), form]);
    return form;
  }

  private offerValues(...trees: Pattern[]): void {
    for (const tree of trees) this.offer(Action.Set, tree);
  }

  private addIntegerArithmetic(): void {
    const [r, k] = [register(I32), constant(I32)];
    for (const type of [I32, I64]) {
      const [left, known] = [register(type), constant(type)];
      for (const op of [...opsFrom(Op.Add, Op.URem), ...opsFrom(Op.And, Op.Xor)])
        this.offerValues(arithmetic(op, left, left), arithmetic(op, left, known));
      for (const op of opsFrom(Op.Shl, Op.RotateLeft))
        this.offerValues(arithmetic(op, left, r), arithmetic(op, left, k));
      for (const op of opsFrom(Op.Neg, Op.PopCount)) this.offerValues(arithmetic(op, left));
      for (const op of [Op.Eq, Op.Ne, Op.SLt, Op.SLe, Op.ULt, Op.ULe])
        this.offerValues(compare(op, left, left));
      for (const op of opsFrom(Op.Eq, Op.ULe)) this.offerValues(compare(op, left, known));
      this.offerValues(
        typed(Op.Select, type, r, left, left),
        arithmetic(Op.And, arithmetic(Op.LShr, left, k), known),
      );
    }
    for (const type of [I8, I16, I32])
      this.offerValues(signExtend(type, r), signExtend(type, load(type, r)));
    const scaled = arithmetic(Op.Mul, r, k);
    this.offerValues(
      typed(Op.ZeroExtend, I64, r),
      typed(Op.Select, I32, r, r, k),
      typed(Op.Select, I32, r, k, r),
      arithmetic(Op.Sub, k, r),
      arithmetic(Op.Add, r, scaled),
      arithmetic(Op.Add, scaled, k),
      arithmetic(Op.Add, arithmetic(Op.Add, r, r), k),
      arithmetic(Op.Add, r, arithmetic(Op.Mul, arithmetic(Op.And, r, k), k)),
      arithmetic(Op.Add, r, arithmetic(Op.And, arithmetic(Op.LShr, r, k), k)),
      arithmetic(Op.Or, r, scaled),
      arithmetic(Op.Add, load(I32, r), k),
      arithmetic(Op.Add, r, load(I32, r)),
      arithmetic(Op.And, load(I32, r), k),
      arithmetic(Op.And, load(I8, r), k),
      typed(Op.StackSave, I32),
      arithmetic(Op.Add, typed(Op.StackSave, I32), k),
    );
    for (const address of [r, arithmetic(Op.Add, r, k)])
      this.offer(Action.Effect, typed(Op.StackRestore, Void, address));
  }

  private addFloatArithmetic(): void {
    for (const type of [F32, F64]) {
      const left = register(type);
      for (const op of opsFrom(Op.FAdd, Op.FDiv)) this.offerValues(arithmetic(op, left, left));
      for (const op of opsFrom(Op.FNeg, Op.FSqrt)) this.offerValues(arithmetic(op, left));
      for (const op of [Op.FEq, Op.FNe, Op.FLt, Op.FLe]) this.offerValues(compare(op, left, left));
      this.offerValues(typed(Op.FloatConvert, type === F32 ? F64 : F32, left));
      for (const integer of [I32, I64]) {
        for (const op of [Op.SignedToFloat, Op.UnsignedToFloat])
          this.offerValues(typed(op, type, register(integer)));
        for (const op of [Op.FloatToSigned, Op.FloatToUnsigned])
          this.offerValues(typed(op, integer, left));
      }
    }
    for (const op of [Op.FAdd, Op.FMul, Op.FDiv])
      this.offerValues(arithmetic(op, register(F64), constant(F64)));
  }

  private addAccesses(): void {
    const [r, k] = [register(I32), constant(I32)];
    const indexed = arithmetic(Op.Add, r, r);
    const scaled = arithmetic(Op.Mul, r, k);
    const addresses = [r, k, indexed, scaled, arithmetic(Op.Add, r, scaled)];
    for (const type of [I8, I16, I32, I64, V128]) {
      const held = Math.max(type, I32);
      for (const address of type === V128 ? [r] : addresses) {
        this.offerValues(load(type, address));
        this.offer(Action.Effect, store(type, address, register(held)));
      }
      if (type <= I32) this.offerValues(load(type, load(I32, r)));
      this.offer(Action.Effect, store(type, r, constant(held)));
      this.offer(Action.Effect, store(type, r, load(type, r)));
    }
    for (const address of [r, k])
      this.offer(Action.Effect, store(I32, address, arithmetic(Op.Add, load(I32, address), k)));
  }

  /** A branch has both its targets, so that it needs no comparison's opposite. */
  private addBranches(): void {
    const [r, k] = [register(I32), constant(I32)];
    const tests: Pattern[] = [r];
    for (const type of [I32, I64]) {
      const [left, known] = [register(type), constant(type)];
      for (const op of [Op.Eq, Op.SLt, Op.ULt]) tests.push(compare(op, left, left));
      for (const op of [Op.Eq, Op.SLt, Op.SGt, Op.ULt, Op.UGt])
        tests.push(compare(op, left, known));
      tests.push(compare(Op.Eq, arithmetic(Op.And, left, known), known));
    }
    for (const type of [I8, I16, I32]) {
      const loaded = load(type, r);
      tests.push(compare(Op.Eq, loaded, k), compare(Op.Eq, r, loaded));
      tests.push(compare(Op.Eq, arithmetic(Op.And, loaded, k), k));
    }
    for (const op of [Op.SLt, Op.ULt])
      tests.push(compare(op, r, load(I32, r)), compare(op, load(I32, r), r));
    for (const op of [Op.ULt, Op.UGt]) tests.push(compare(op, arithmetic(Op.Add, r, k), k));
    for (const op of [Op.FEq, Op.FLt, Op.FLe])
      tests.push(compare(op, register(F64), register(F64)));
    for (const test of tests) this.offer(Action.Branch, test);
    for (const index of [r, arithmetic(Op.Add, r, k), load(I8, r)]) this.offer(Action.Table, index);
  }

  /** What scripts do most: they test the tags and shapes of 64-bit values, and keep roots in a frame. */
  private addScriptForms(): { firsts: Form[]; seconds: Form[] } {
    const [r, k] = [register(I32), constant(I32)];
    const [wide, known] = [register(I64), constant(I64)];
    const moved = arithmetic(Op.Add, wide, known);
    const word = load(I64, r);
    const cachedField = load(I64, arithmetic(Op.Add, arithmetic(Op.Add, r, k), load(I16, k)));
    this.offerValues(
      cachedField,
      typed(Op.ZeroExtend, I64, load(I16, r)),
      compare(Op.ULe, moved, known),
      arithmetic(Op.And, moved, known),
    );
    this.offer(Action.Effect, store(I32, k, arithmetic(Op.Add, r, k)));
    const tests = [
      compare(Op.Eq, word, known),
      compare(Op.Eq, wide, word),
      compare(Op.Eq, word, load(I64, k)),
      compare(Op.Eq, load(I64, k), word),
      compare(Op.Eq, arithmetic(Op.And, moved, known), known),
      compare(Op.UGt, moved, known),
    ].map((test) => this.offer(Action.Branch, test));
    const firsts = [
      this.copies[2],
      this.constants[2],
      ...this.offered(
        Action.Set,
        word,
        load(I32, k),
        load(I64, k),
        cachedField,
        typed(Op.ZeroExtend, I64, load(I16, r)),
        arithmetic(Op.AShr, wide, k),
      ),
      ...this.offered(
        Action.Effect,
        store(I64, r, wide),
        store(I64, r, known),
        store(I32, k, r),
        store(I32, k, arithmetic(Op.Add, r, k)),
      ),
    ];
    const others = this.offered(
      Action.Branch,
      compare(Op.Eq, wide, wide),
      compare(Op.Eq, arithmetic(Op.And, wide, known), known),
    );
    const plainTest = this.find(formKey(Action.Branch, Op.Parameter, Void));
    return {
      firsts,
      seconds: [
        ...firsts,
        ...tests,
        ...others,
        ...plainTest,
        this.constants[1],
        this.jump,
        this.call,
      ],
    };
  }

  private offered(action: Action, ...trees: Pattern[]): Form[] {
    return trees.flatMap((tree) =>
      this.find(formKey(action, tree.op, tree.source)).filter((form) =>
        areSame(form.trees[0], tree),
      ),
    );
  }

  /** Going from one handler to the next costs more than most do, so the commonest come in pairs. */
  private addPairs(): void {
    const [r, k] = [register(I32), constant(I32)];
    const offered = this.offered.bind(this);
    const element = arithmetic(Op.Add, r, arithmetic(Op.Mul, r, k));
    const commonest = [
      this.copies[1],
      this.constants[1],
      ...offered(Action.Set, arithmetic(Op.Add, r, k), arithmetic(Op.Add, r, r), element),
      ...offered(Action.Set, arithmetic(Op.And, r, k), load(I32, r), load(I8, r)),
      ...offered(Action.Effect, store(I32, r, r)),
    ];
    const common = [
      ...offered(
        Action.Set,
        arithmetic(Op.Sub, r, r),
        arithmetic(Op.And, r, r),
        arithmetic(Op.LShr, r, k),
      ),
      ...offered(Action.Set, load(I16, r), load(I64, r), load(I16, element), load(I32, element)),
      ...offered(
        Action.Set,
        load(I32, arithmetic(Op.Mul, r, k)),
        load(I8, arithmetic(Op.Add, r, r)),
      ),
      ...offered(
        Action.Set,
        arithmetic(Op.Add, r, arithmetic(Op.And, arithmetic(Op.LShr, r, k), k)),
      ),
      ...offered(Action.Set, arithmetic(Op.Or, r, arithmetic(Op.Mul, r, k))),
      ...offered(Action.Effect, store(I64, r, register(I64)), store(I8, r, k)),
    ];
    const tests = offered(
      Action.Branch,
      ...[Op.Eq, Op.SLt, Op.ULt].flatMap((op) => [compare(op, r, r), compare(op, r, k)]),
      compare(Op.Eq, load(I8, r), k),
      compare(Op.Eq, r, load(I8, r)),
    );
    const [count] = offered(Action.Effect, store(I32, k, arithmetic(Op.Add, load(I32, k), k)));
    const tables = offered(Action.Table, r);
    this.pair(commonest, [...commonest, ...common, ...tests, ...tables, this.jump, this.call]);
    this.pair(common, [...commonest, ...tests, this.jump]);
    this.pair(common.slice(-2), common.slice(-2));
    this.pair([count], [...commonest, ...tests, this.jump]);
  }

  private pair(firsts: readonly Form[], seconds: readonly Form[]): void {
    for (const first of firsts) {
      for (const second of seconds) {
        if (this.pairOf(first, second) !== undefined) continue;
        const opcode = this.forms.length + this.pairs.length;
        this.pairs.push({ opcode, first, second });
        this.pairOpcodes.set(first.opcode * this.forms.length + second.opcode, opcode);
      }
    }
  }
}
