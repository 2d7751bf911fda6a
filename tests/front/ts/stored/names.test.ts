// Bytecode that users have stored names the runtime's functions and classes, and the compiler's
// operations. names.txt lists all that any release may have written. A line may be added, but never
// removed or changed: to rename something, the reader must translate the old name.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MANIFEST_FILES, Manifest } from "../../../../src/driver/script/manifest.ts";
import { Storage } from "../../../../src/front/ts/image/storage.ts";
import { Pause } from "../../../../src/front/ts/lower/suspension.ts";
import { FunctionKind, TrailingList } from "../../../../src/front/ts/program.ts";
import { BindingKind, ScopeKind } from "../../../../src/front/ts/scopes/model.ts";
import {
  CELL_CLASSES,
  CellKind,
  STORED_TYPES,
  Step,
  Tag,
} from "../../../../src/front/ts/stored/format.ts";
import { Dynamic, dynamicInfo, dynamicName } from "../../../../src/ir/dynamic.ts";
import { Type } from "../../../../src/ir/types.ts";
import { ROOT } from "../../../support/quern.ts";

const manifest = new Manifest(
  readFileSync(join(ROOT, "dist/runtime/wasm32-wasi", MANIFEST_FILES.gc)),
);
const frozen = readFileSync(join(import.meta.dirname, "names.txt"), "utf8")
  .trimEnd()
  .split("\n");

const membersOf = (tags) => Object.keys(tags).filter((name) => typeof tags[name] === "number");

function describeFunction(name) {
  const found = manifest.findFunction(name);
  if (found === undefined) return [];
  const { parameters, results } = found.signature;
  const spell = (list) => list.map(({ type }) => Type[type]).join(" ");
  const result = found.alwaysThrows
    ? "never"
    : spell(found.throws ? results.slice(0, -1) : results);
  return [`function ${name} (${spell(parameters)}) ${result}`.trimEnd()];
}

function nativeNames() {
  const folder = join(ROOT, "runtime/js/node");
  const text = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  return text.join("").match(/(?<=export const )native\w+/g);
}

function describeCompiler() {
  const named = Object.entries({ FunctionKind, TrailingList, BindingKind, ScopeKind });
  const numbered = Object.entries({ Pause, Step, Tag, CellKind });
  return [
    ...membersOf(Dynamic).map((name) => {
      const { result, throws } = dynamicInfo(Dynamic[name]);
      return `operation ${dynamicName(Dynamic[name])} ${Type[result]}${throws ? " throws" : ""}`;
    }),
    ...named.flatMap(([title, tags]) => membersOf(tags).map((name) => `name ${title}.${name}`)),
    ...numbered.flatMap(([title, tags]) =>
      membersOf(tags).map((name) => `number ${title}.${name} ${tags[name]}`),
    ),
    ...STORED_TYPES.map((type, number) => `number Type.${Type[type]} ${number}`),
    ...[...CELL_CLASSES].flatMap(([name, fields]) => {
      const kind = manifest.findClass(name);
      const storages = fields.map(
        (field) => `field ${name}.${field} ${Storage[kind?.fields[field]?.storage]}`,
      );
      return kind?.items ? [...storages, `items ${name} ${Storage[kind.items.storage]}`] : storages;
    }),
    ...["GlobalObject", ...nativeNames()]
      .filter((name) => manifest.findConstant(name))
      .map((name) => `constant ${name}`),
  ];
}

/** Any word in quotes may be one. Coroutines are split only after bytecode is read. */
function functionsOfLowering() {
  const folder = join(ROOT, "src/front/ts");
  const files = readdirSync(join(folder, "lower"))
    .filter((name) => name !== "coroutines.ts")
    .map((name) => `lower/${name}`);
  const text = [...files, "managed.ts", "managed-control.ts"].map((name) =>
    readFileSync(join(folder, name), "utf8"),
  );
  return [...new Set(text.join("").match(/(?<=")\w+(?=")/g))].sort().flatMap(describeFunction);
}

test("every name that stored bytecode may use still exists, with the same types", () => {
  const functions = frozen.flatMap((line) =>
    describeFunction(/^function (\w+)/.exec(line)?.[1] ?? ""),
  );
  const present = new Set([...describeCompiler(), ...functions]);
  expect(frozen.filter((line) => !present.has(line))).toEqual([]);
});

test("every name that this release may store is in the list", () => {
  const used = [...describeCompiler(), ...functionsOfLowering()];
  expect(used.filter((line) => !frozen.includes(line))).toEqual([]);
});
