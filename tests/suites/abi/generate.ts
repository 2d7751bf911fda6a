// Writes a seeded pair of C files. The caller passes known values to functions with random
// signatures; the callee checks them and returns a known value, which the caller checks in turn.

import { Random } from "./random.ts";
import { type Leaf, TypeGenerator } from "./types.ts";

const FUNCTIONS = 20;

const PRELUDE = `#include <stdarg.h>
int dprintf(int, const char *, ...);
extern int failures;
#define CHECK(place, value) \\
  if ((place) != (value)) failures++, dprintf(2, "%s: %s is wrong\\n", __func__, #place)
`;

export interface Halves {
  caller: string;
  callee: string;
}

const assign = ({ place, value }: Leaf): string => `${place} = ${value};`;
const check = ({ place, value }: Leaf): string => `CHECK(${place}, ${value});`;
const define = (head: string, body: string[]): string => `${head} {\n  ${body.join("\n  ")}\n}\n`;

function generateCall(name: string, random: Random, types: TypeGenerator): Halves {
  const isMicrosoft = types.tries("ms_abi", 6);
  const isVariadic = !isMicrosoft && types.tries("varargs", 3);
  const count = 1 + random.below(random.pick([4, 10, 20]));
  const fixedCount = isVariadic ? 1 + random.below(count) : count;
  const args = Array.from({ length: count }, (_, index) => {
    let type = types.any();
    // The parameter named in va_start must not promote either.
    while (isVariadic && index >= fixedCount - 1 && type.promotes) type = types.any();
    const id = `a${index}`;
    return { id, type: type.name, declaration: `${type.name} ${id}`, leaves: type.fill(id) };
  });
  const result = types.any();
  const resultLeaves = result.fill("result");
  const argumentLeaves = args.flatMap(({ leaves }) => leaves);

  const parameters = args.slice(0, fixedCount).map(({ declaration }) => declaration);
  if (isVariadic) parameters.push("...");
  const convention = isMicrosoft ? "__attribute__((ms_abi)) " : "";
  const signature = `${convention}${result.name} ${name}(${parameters.join(", ")})`;
  const fetchVariadic = [
    "va_list list;",
    `va_start(list, ${args[fixedCount - 1].id});`,
    ...args
      .slice(fixedCount)
      .map(({ declaration, type }) => `${declaration} = va_arg(list, ${type});`),
    "va_end(list);",
  ];
  const caller = define(`void call_${name}(void)`, [
    ...args.map(({ declaration }) => `${declaration};`),
    ...argumentLeaves.map(assign),
    `${result.name} result = ${name}(${args.map(({ id }) => id).join(", ")});`,
    ...resultLeaves.map(check),
  ]);
  const callee = define(signature, [
    ...(isVariadic ? fetchVariadic : []),
    ...argumentLeaves.map(check),
    `${result.name} result;`,
    ...resultLeaves.map(assign),
    "return result;",
  ]);
  return { caller: `${signature};\n${caller}`, callee };
}

export function generateHalves(seed: number, without: readonly string[]): Halves {
  const random = new Random(seed);
  const types = new TypeGenerator(random, without);
  const names = Array.from({ length: FUNCTIONS }, (_, index) => `f${index}`);
  const calls = names.map((name) => generateCall(name, random, types));
  const header = `${PRELUDE}${types.definitions.join("\n")}\n`;
  const main = define("int main(void)", [
    ...names.map((name) => `call_${name}();`),
    "return failures != 0;",
  ]);
  return {
    caller: [header, "int failures;", ...calls.map(({ caller }) => caller), main].join("\n"),
    callee: [header, ...calls.map(({ callee }) => callee)].join("\n"),
  };
}
