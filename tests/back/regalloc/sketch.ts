/** Small hand-written machine functions, and what the allocator makes of them. */

import { StepKind } from "../../../src/back/machine/allocation.ts";
import { Constraint, fixed } from "../../../src/back/machine/constraints.ts";
import { InstructionFlag, MachineFunction } from "../../../src/back/machine/function.ts";
import { printMachineFunction } from "../../../src/back/machine/print.ts";
import { isRegister, RegisterClass } from "../../../src/back/machine/registers.ts";
import { RegisterAllocator } from "../../../src/back/regalloc/allocator.ts";
import { checkAllocation } from "../../../src/back/regalloc/checker.ts";
import { CALL_CLOBBERS, registerFile } from "./random-program.ts";

export class Sketch {
  fn = new MachineFunction();
  names = [];

  /** One block for each frequency; the first is started. */
  constructor(...frequencies) {
    for (const frequency of frequencies) this.fn.newBlock(frequency);
    this.fn.startBlock(0);
  }

  append(name) {
    this.fn.append(this.names.push(name) - 1);
  }

  define(constraint = Constraint.Register) {
    const register = this.fn.newRegister(RegisterClass.Integer, 8);
    this.fn.define(register, constraint);
    return register;
  }

  block(block, parameterCount = 0) {
    this.fn.startBlock(block);
    return Array.from({ length: parameterCount }, () => {
      const register = this.fn.newRegister(RegisterClass.Integer, 8);
      this.fn.addParameter(register);
      return register;
    });
  }

  arguments(count) {
    this.append("arguments");
    return Array.from({ length: count }, (_, register) => this.define(fixed(register)));
  }

  constant() {
    this.append("constant");
    this.fn.addFlags(InstructionFlag.Rematerialisable);
    return this.define();
  }

  load() {
    this.append("load");
    return this.define();
  }

  store(...registers) {
    this.append("store");
    for (const register of registers) this.fn.use(register);
  }

  add(left, right) {
    this.append("add");
    const sum = this.define(Constraint.Tied | Constraint.Commutative | Constraint.OrSlot);
    this.fn.use(left, Constraint.OrSlot);
    this.fn.use(right, Constraint.OrSlot);
    return sum;
  }

  increment(source) {
    this.append("increment");
    this.fn.addFlags(InstructionFlag.Removable);
    const next = this.define(Constraint.LooselyTied);
    this.fn.use(source);
    return next;
  }

  call() {
    this.append("call");
    this.fn.addFlags(InstructionFlag.NeedsFrame);
    this.fn.clobber(CALL_CLOBBERS, CALL_CLOBBERS);
  }

  jump(target, ...edgeArguments) {
    this.fn.jump(target);
    for (const argument of edgeArguments) this.fn.addArgument(argument);
  }

  /** Each edge is a target followed by its arguments. */
  branch(...edges) {
    this.append("branch");
    for (const [target, ...edgeArguments] of edges) {
      this.fn.addEdge(target);
      for (const argument of edgeArguments) this.fn.addArgument(argument);
    }
  }

  return(...registers) {
    this.append("return");
    for (const [index, register] of registers.entries()) this.fn.use(register, fixed(index));
  }

  allocate(registerCount) {
    const file = registerFile(registerCount);
    const allocation = new RegisterAllocator().allocate(this.fn, file);
    checkAllocation(this.fn, file, allocation);
    const text = printMachineFunction(this.fn, (opcode) => this.names[opcode], allocation);
    return { allocation, file, text, ...expectedCounts(allocation) };
  }
}

/** How many of each kind of inserted step one call of the function is expected to run. */
function expectedCounts(allocation) {
  const counts = { moves: 0, loads: 0, stores: 0, constants: 0 };
  for (let block = 0; block < allocation.blockCount; block++) {
    const frequency = Math.round(allocation.frequency(block) * 10) / 10;
    for (let step = allocation.stepStart(block); step < allocation.stepEnd(block); step++) {
      if (allocation.kind(step) === StepKind.Rematerialise) counts.constants += frequency;
      if (allocation.kind(step) !== StepKind.Move) continue;
      if (!isRegister(allocation.source(step))) counts.loads += frequency;
      else if (!isRegister(allocation.destination(step))) counts.stores += frequency;
      else counts.moves += frequency;
    }
  }
  return counts;
}
