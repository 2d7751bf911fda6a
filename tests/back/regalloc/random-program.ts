/** Seeded random machine functions, for a made-up CPU with every kind of constraint. */

import { Constraint, fixed } from "../../../src/back/machine/constraints.ts";
import { InstructionFlag, MachineFunction } from "../../../src/back/machine/function.ts";
import { registerOf } from "../../../src/back/machine/registers.ts";

/** Registers 0 to 3 of each class are caller-saved, and the rest callee-saved. */
export function registerFile(count) {
  const numbers = Array.from({ length: count }, (_, number) => number);
  const inBothClasses = (list) => [0, 1].flatMap((c) => list.map((n) => registerOf(c, n)));
  return { order: inBothClasses(numbers), calleeSaved: inBothClasses(numbers.slice(4)) };
}

export const CALL_CLOBBERS = 0b1111;

function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (limit) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % limit;
  };
}

/** Any graph, irreducible ones too, in which blocks follow earlier ones and loop in runs of 64. */
function randomGraph(random, count) {
  const successors = Array.from({ length: count }, () => []);
  for (let block = 1; block < count; block++) {
    successors[Math.max(0, block - 1 - random(3))].push(block);
    const first = Math.max(1, block - (block % 64));
    const within = (target) => Math.min(count - 1, first + 62, Math.max(first, target));
    if (random(2) === 0) successors[block].push(within(block - 6 + random(12)));
    if (random(8) === 0) successors[block].push(within(first + random(Math.min(count, 64))));
  }
  return successors;
}

function immediateDominators(successors) {
  const dominator = successors.map((_, block) => (block === 0 ? 0 : -1));
  const common = (a, b) => {
    while (a !== b) {
      if (a > b) a = dominator[a];
      else b = dominator[b];
    }
    return a;
  };
  for (let hasChanged = true; hasChanged; ) {
    hasChanged = false;
    for (const [block, targets] of successors.entries()) {
      for (const target of targets) {
        const next = dominator[target] === -1 ? block : common(dominator[target], block);
        hasChanged ||= next !== dominator[target];
        dominator[target] = next;
      }
    }
  }
  return dominator;
}

class Generator {
  fn = new MachineFunction();
  /** By class: the registers that may be used here. */
  available = [[], []];

  constructor(random) {
    this.random = random;
  }

  fresh(registerClass) {
    return this.fn.newRegister(registerClass, [4, 8, 8 << registerClass][this.random(3)]);
  }

  pick(registerClass) {
    const { random, fn } = this;
    const list = this.available[registerClass];
    if (list.length === 0 || random(60) === 0) return this.fresh(registerClass);
    const reach = Math.min(list.length, random(3) === 0 ? 40 : 4);
    const register = list[list.length - 1 - random(reach)];
    if (random(12) > 0) return register;
    const copy = fn.newRegister(registerClass, random(2) === 0 ? 4 : fn.registerBytes(register));
    fn.copy(copy, register);
    return copy;
  }

  maybe(constraint, odds = 2) {
    return this.random(odds) === 0 ? constraint : 0;
  }

  instruction() {
    const { fn, random } = this;
    const c = random(4) === 0 ? 1 : 0;
    const defined = [];
    const define = (constraint) => {
      defined.push(this.fresh(c));
      fn.define(defined.at(-1), constraint);
    };
    const use = (constraint) => fn.use(this.pick(c), constraint);
    const slot = () => this.maybe(Constraint.OrSlot);
    const shape = random(12);
    fn.append(shape);
    if (shape < 4) {
      const tie = random(3) === 0 ? Constraint.LooselyTied : Constraint.Tied;
      const isUnary = random(4) === 0;
      const commutes = !isUnary && (tie === Constraint.LooselyTied || random(2) === 0);
      define(tie | slot() | (commutes ? Constraint.Commutative : 0));
      use(slot());
      if (!isUnary) use(slot());
      fn.addFlags(this.maybe(InstructionFlag.Removable));
    } else if (shape < 7) {
      define(slot() | this.maybe(Constraint.Early, 5));
      for (let i = random(3); i > 0; i--) use(slot() | this.maybe(Constraint.Late, 5));
      if (random(6) === 0) fn.temporary(c);
    } else if (shape === 7) {
      for (let i = random(4) - 1; i >= 0; i--) use(fixed(registerOf(c, i)));
      if (random(4) === 0) fn.use(this.pick(1 - c), slot());
      for (let i = random(3) - 1; i >= 0; i--) define(fixed(registerOf(c, i)));
      fn.clobber(CALL_CLOBBERS, CALL_CLOBBERS);
      fn.addFlags(InstructionFlag.NeedsFrame);
    } else if (shape === 8) {
      define(slot());
      fn.addFlags(InstructionFlag.Rematerialisable | this.maybe(InstructionFlag.NeedsFrame, 8));
    } else if (shape === 9) {
      define(Constraint.Tied | slot());
      use(slot());
      use(fixed(registerOf(c, 1)));
    } else if (shape === 10) {
      define(fixed(registerOf(c, 0)));
      define(fixed(registerOf(c, 2)) | Constraint.Early);
      use(fixed(registerOf(c, 0)));
      use(slot() | Constraint.Late);
    } else {
      for (let pair = 0; pair < 2; pair++) {
        define(Constraint.Tied);
        use(Constraint.Register);
      }
    }
    this.available[c].push(...defined);
  }

  entry() {
    const { fn } = this;
    fn.append(12);
    for (let i = 0; i < 3; i++) {
      const c = i === 2 ? 1 : 0;
      const [inRegister, onStack] = [this.fresh(c), this.fresh(c)];
      fn.define(inRegister, fixed(registerOf(c, i)));
      fn.defineStackArgument(onStack, i * 16);
      this.available[c].push(onStack, inRegister);
    }
  }

  terminator(targets, parameters) {
    const { fn, random } = this;
    const isJump = targets.length === 1 && random(5) > 0;
    if (!isJump) {
      fn.append(13);
      fn.use(this.pick(0), targets.length === 0 ? fixed(0) : this.maybe(Constraint.OrSlot));
      if (targets.length > 0 && random(5) === 0) fn.temporary(0);
      if (targets.length > 2) fn.addFlags(this.maybe(InstructionFlag.Replicated));
    }
    for (const target of targets) {
      if (isJump) fn.jump(target);
      else fn.addEdge(target);
      for (const parameter of parameters[target])
        fn.addArgument(this.pick(fn.registerClass(parameter)));
    }
  }
}

export function randomProgram(seed, blockCount) {
  const random = randomSource(seed);
  const generator = new Generator(random);
  const { fn } = generator;
  const successors = randomGraph(random, blockCount);
  const dominator = immediateDominators(successors);
  const parameterLimit = 1 + random(9);
  const instructionLimit = 2 + random(14);
  const parameters = successors.map((_, block) => {
    fn.newBlock(block === 0 ? 1 : 2 ** (random(12) - 6));
    const length = block === 0 || random(2) === 0 ? 0 : random(parameterLimit);
    return Array.from({ length }, () => generator.fresh(random(4) === 0 ? 1 : 0));
  });
  fn.returnsTwice = random(20) === 0;
  const availableAfter = [];
  for (const [block, targets] of successors.entries()) {
    fn.startBlock(block);
    if (block === 0) generator.entry();
    else generator.available = availableAfter[dominator[block]].map((list) => list.slice(-40));
    for (const parameter of parameters[block]) {
      fn.addParameter(parameter);
      generator.available[fn.registerClass(parameter)].push(parameter);
    }
    for (let i = random(instructionLimit); i > 0; i--) generator.instruction();
    generator.terminator(targets, parameters);
    availableAfter.push(generator.available);
  }
  return fn;
}
