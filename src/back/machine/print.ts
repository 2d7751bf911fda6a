/** A text form of machine functions, before and after allocation, for tests and debugging. */

import { type Allocation, type Step, StepKind } from "./allocation.ts";
import { Constraint, fixedRegister } from "./constraints.ts";
import {
  JUMP_OPCODE,
  type MachineBlock,
  type MachineFunction,
  type MachineInstruction,
  type Operand,
} from "./function.ts";
import {
  classOf,
  hardwareNumber,
  isArgumentSlot,
  isRegister,
  type Location,
  RegisterClass,
  slotOffset,
} from "./registers.ts";

type OpcodeNamer = (opcode: number) => string;

export function printMachineFunction(
  fn: MachineFunction,
  opcodeName: OpcodeNamer,
  allocation?: Allocation,
): string {
  const lines =
    allocation === undefined
      ? printVirtual(fn, opcodeName)
      : printAllocated(fn, opcodeName, allocation);
  return `${lines.join("\n")}\n`;
}

function span<Item>(start: number, end: number, item: (index: number) => Item): Item[] {
  return Array.from({ length: end - start }, (_, index) => item(start + index));
}

function printLocation(location: Location): string {
  if (isRegister(location)) {
    return `${classOf(location) === RegisterClass.Integer ? "r" : "f"}${hardwareNumber(location)}`;
  }
  return `[${isArgumentSlot(location) ? "argument" : "spill"}+${slotOffset(location)}]`;
}

function printRegister(fn: MachineFunction, register: number): string {
  let value = register;
  while (fn.copySource(value) !== value) value = fn.copySource(value);
  return `v${value}`;
}

function printInstruction(
  fn: MachineFunction,
  instruction: MachineInstruction,
  opcodeName: OpcodeNamer,
  locate: (operand: Operand) => Location | null,
): string {
  const definitions: string[] = [];
  const uses: string[] = [];
  for (
    let operand = fn.operandStart(instruction);
    operand < fn.operandEnd(instruction);
    operand++
  ) {
    const location = locate(operand);
    const name = printRegister(fn, fn.operandRegister(operand));
    const isDefinition = (fn.operandConstraint(operand) & Constraint.Definition) !== 0;
    (isDefinition ? definitions : uses).push(
      location === null ? name : `${name}:${printLocation(location)}`,
    );
  }
  const name = fn.opcode(instruction) === JUMP_OPCODE ? "jump" : opcodeName(fn.opcode(instruction));
  const results = definitions.length > 0 ? `${definitions.join(", ")} = ` : "";
  return `  ${results}${name} ${uses.join(", ")}`.trimEnd();
}

function printHeading(name: string, frequency: number): string {
  return `${name}:  ; runs ${Number(frequency.toPrecision(3))}`;
}

function printVirtual(fn: MachineFunction, opcodeName: OpcodeNamer): string[] {
  const fixedLocation = (operand: Operand): Location | null => {
    const constraint = fn.operandConstraint(operand);
    return (constraint & Constraint.Fixed) !== 0 ? fixedRegister(constraint) : null;
  };
  const withRegisters = (block: MachineBlock, registers: number[]): string =>
    `b${block}(${registers.map((register) => printRegister(fn, register)).join(", ")})`;
  return span(0, fn.layoutLength, (index) => fn.blockAt(index)).flatMap((block) => [
    printHeading(
      withRegisters(
        block,
        span(0, fn.parameterCount(block), (i) => fn.parameter(block, i)),
      ),
      fn.frequency(block),
    ),
    ...span(fn.instructionStart(block), fn.instructionEnd(block), (instruction) =>
      printInstruction(fn, instruction, opcodeName, fixedLocation),
    ),
    ...span(fn.edgeStart(block), fn.edgeEnd(block), (edge) => {
      const edgeArguments = span(0, fn.argumentCount(edge), (i) => fn.argument(edge, i));
      return `    -> ${withRegisters(fn.edgeTarget(edge), edgeArguments)}`;
    }),
  ]);
}

function printAllocated(
  fn: MachineFunction,
  opcodeName: OpcodeNamer,
  allocation: Allocation,
): string[] {
  const blockEndedBy = new Map(
    span(
      0,
      fn.layoutLength,
      (index) => [fn.instructionEnd(fn.blockAt(index)) - 1, fn.blockAt(index)] as const,
    ),
  );
  const printTargets = (block: MachineBlock | undefined): string =>
    block === undefined
      ? ""
      : span(
          fn.edgeStart(block),
          fn.edgeEnd(block),
          (edge) => ` -> b${allocation.edgeTarget(edge)}`,
        ).join("");
  const printStep = (step: Step): string => {
    const instruction = allocation.instruction(step);
    const destination = allocation.destination(step);
    switch (allocation.kind(step)) {
      case StepKind.Instruction:
        return (
          printInstruction(fn, instruction, opcodeName, (operand) => allocation.location(operand)) +
          printTargets(blockEndedBy.get(instruction))
        );
      case StepKind.Rematerialise:
        return printInstruction(fn, instruction, opcodeName, () => destination);
      case StepKind.Move:
        return `  ${printLocation(destination)} = move ${printLocation(allocation.source(step))}`;
      case StepKind.Jump:
        return `  jump -> b${allocation.jumpTarget(step)}`;
    }
  };
  return span(0, allocation.blockCount, (block) => [
    printHeading(`b${block}`, allocation.frequency(block)),
    ...(allocation.startsFrame(block) ? ["  prologue"] : []),
    ...span(allocation.stepStart(block), allocation.stepEnd(block), printStep),
  ]).flat();
}
