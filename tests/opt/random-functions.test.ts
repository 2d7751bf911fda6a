// Random integer functions, with branches and switches, must compute the same after optimisation.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Builder } from "../../src/ir/builder.ts";
import { Func } from "../../src/ir/function.ts";
import { ENTRY } from "../../src/ir/ids.ts";
import { GlobalKind, Module } from "../../src/ir/module.ts";
import { Op } from "../../src/ir/ops.ts";
import { scalarSignature } from "../../src/ir/signature.ts";
import { X86_64_LINUX } from "../../src/ir/target.ts";
import { printFunction } from "../../src/ir/text/print.ts";
import { bitWidth, Type } from "../../src/ir/types.ts";
import { optimizeFunction } from "../../src/opt/optimize.ts";
import { evaluate } from "./evaluate.ts";

const TYPES = [Type.I8, Type.I16, Type.I32, Type.I32, Type.I64, Type.I64];
const EDGES = [7n, 8n, 15n, 16n, 31n, 32n, 63n].flatMap((bit) => [1n << bit, (1n << bit) - 1n]);
const NUMBERS = [
  0n,
  1n,
  2n,
  3n,
  4n,
  5n,
  7n,
  10n,
  24n,
  1000n,
  0x9e3779b97f4a7c15n,
  ...EDGES,
].flatMap((number) => [number, -number]);
const ARITHMETIC = [Op.Add, Op.Sub, Op.Mul, Op.And, Op.And, Op.Or, Op.Xor];

class Generator {
  constructor(choices, module) {
    this.choices = choices;
    this.next = 0;
    const signature = scalarSignature([Type.I32, Type.I64], Type.I64);
    this.fn = new Func(X86_64_LINUX, module.declare("f", GlobalKind.Function).id, signature);
    this.builder = new Builder(this.fn);
    this.scope = this.fn.parameters(ENTRY);
    this.builder.return([this.value(Type.I64, 5)]);
  }

  pick(items) {
    return items[(this.choices[this.next++] ?? 0) % items.length];
  }

  constant(type) {
    return this.fn.fromBits(type, this.pick(NUMBERS));
  }

  value(type, depth) {
    const { builder } = this;
    if (depth <= 0) return builder.resize(type, this.pick(this.scope), this.pick([true, false]));
    const inner = (of = type) => this.value(of, depth - this.pick([1, 1, 2, 5]));
    const count = () => this.pick([1, 2, 7, 8, 16, 24, 31, 32, 56]) % bitWidth(type);
    const divisor = () =>
      this.fn.fromBits(type, this.pick(NUMBERS) | ((this.pick([0n, 2n]) + 1n) * 4n));
    const value = this.pick([
      () => builder.binary(this.pick(ARITHMETIC), inner(), inner()),
      () => builder.binary(this.pick(ARITHMETIC), inner(), this.constant(type)),
      () => builder.binary(this.pick(ARITHMETIC), this.constant(type), inner()),
      () => builder.withConstant(this.pick([Op.Shl, Op.LShr, Op.AShr]), inner(), count()),
      () => builder.binary(this.pick([Op.SDiv, Op.UDiv, Op.SRem, Op.URem]), inner(), divisor()),
      () => builder.unary(this.pick([Op.Neg, Op.Not]), inner()),
      () => builder.resize(type, inner(this.pick(TYPES)), this.pick([true, false])),
      () => builder.resize(type, this.condition(depth - 1), false),
      () => builder.select(this.condition(depth - 1), this.constant(type), inner()),
      () => this.choice(type, depth, false),
      () => this.choice(type, depth, false),
      () => this.choice(type, depth, true),
    ])();
    this.scope.push(value);
    return value;
  }

  condition(depth) {
    const left = this.pick([true, false])
      ? this.pick(this.scope)
      : this.value(this.pick(TYPES), depth);
    const type = this.fn.type(left);
    const right = this.pick([true, true, false])
      ? this.constant(type)
      : this.value(type, depth - 2);
    return this.builder.binary(Op.Eq + this.pick([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]), left, right);
  }

  choice(type, depth, isSwitch) {
    const { fn, builder } = this;
    const sides = Array.from({ length: isSwitch ? this.pick([2, 3, 6]) : 2 }, () => fn.addBlock());
    if (isSwitch) {
      let high = this.pick([-100n, -3n, 0n, 3n]);
      const cases = Array.from({ length: this.pick([1, 3, 6, 9]) }, () => {
        const low = high + this.pick([1n, 1n, 2n, 9n]);
        high = low + this.pick([0n, 0n, 2n]);
        return { low, high, edge: this.pick([...sides.keys()]) };
      });
      builder.switch(this.value(this.pick(TYPES), depth - 2), sides, cases);
    } else {
      builder.branch(this.condition(depth - 2), sides[0], sides[1]);
    }
    const join = fn.addBlock();
    const visible = this.scope.length;
    for (const side of sides) {
      builder.atEnd(side);
      const result = this.pick([true, false]) ? this.constant(type) : this.value(type, depth - 1);
      builder.jump(join, [result]);
      this.scope.length = visible;
    }
    builder.atEnd(join);
    return fn.addParameter(join, type);
  }
}

test("optimised functions compute what they did", () => {
  const choices = fc.noBias(fc.array(fc.nat(0xffff), { minLength: 300, maxLength: 300 }));
  const input = fc.oneof(fc.constantFrom(...NUMBERS), fc.bigInt(-110n, 60n), fc.bigInt());
  const inputs = fc.array(fc.tuple(input, input), { minLength: 24, maxLength: 24 });
  const property = fc.property(choices, inputs, (choices, inputs) => {
    const module = new Module(X86_64_LINUX);
    const { fn } = new Generator(choices, module);
    const listing = printFunction(module, fn);
    const expected = inputs.map((input) => evaluate(fn, input));
    optimizeFunction(module, fn, { level: 2, verify: true });
    const actual = inputs.map((input) => evaluate(fn, input));
    expect(actual, `${listing}\n${printFunction(module, fn)}`).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 3000, endOnFailure: true });
});
