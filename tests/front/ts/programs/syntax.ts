// TypeScript's own syntax.
import type { Never } from "./modules/absent.ts";
import { Level, type Settings, Unused } from "./modules/types.ts";

enum Direction {
  Up,
  Down = 5,
  Left,
  Both = Up | Down,
  Length = "four".length,
}
enum Direction {
  Merged = 20,
}
const enum Text {
  Hello = "hello",
  Twice = Hello + Hello,
}
console.log(Direction, Direction[Direction.Left], Text.Twice, Level.High, Level[0]);

namespace Outer.Inner {
  export const start = 1;
  export let total = start;
  const hidden = 2;
  export function add(): number {
    return (total += hidden);
  }
  export class Box {
    constructor(readonly value = total) {}
  }
  export interface OnlyType {}
}
namespace Outer {
  export const copy = Inner.add();
  export enum Nested {
    A = 3,
  }
}
namespace Types {
  export type Only = string;
}
import Alias = Outer.Inner;
import OnlyAlias = Types.Only;
interface Shape {}
export default Shape;
Alias.total = 10;
console.log(Alias.add(), new Alias.Box().value, Outer.copy, Outer.Nested.A, Object.keys(Alias));

function merged(this: void, value: string): string;
function merged(value: number): number;
function merged(value: unknown) {
  return value;
}
namespace merged {
  export const extra = true;
}
console.log(merged(1), merged.extra, merged.length);

abstract class Animal<Sound> implements Iterable<Sound> {
  declare absent: string;
  abstract sound: Sound;
  abstract move(): void;
  [key: string]: unknown;
  constructor(
    protected readonly name: string,
    public legs?: number,
  ) {}
  *[Symbol.iterator](): Iterator<Sound> {
    yield this.sound;
  }
}
class Dog extends Animal<string> {
  override sound = "woof";
  constructor(private owner: string) {
    super("dog", 4);
  }
  move(): void {}
}
declare const elsewhere: number;
declare global {
  interface Array<T> {
    extra?: T;
  }
}
const settings = { depth: 1 } satisfies Settings as Settings & Unused;
(settings.depth as number)++;
const identity = <T>(value: T): T => value;
console.log(
  { ...new Dog("me") },
  [...new Dog("me")],
  <number>settings!.depth,
  (identity<string>).length,
);

const resource = (name: string) => ({ [Symbol.dispose]: () => console.log("disposed", name) });
async function scoped(): Promise<string> {
  using first = resource("first"),
    none = null;
  await using second = {
    [Symbol.asyncDispose]: async () => console.log("disposed", await "second"),
  };
  for (using item of [resource("item")]) console.log("turn");
  return "returned";
}
scoped().then(console.log);
