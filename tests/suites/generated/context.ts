// What the parts of the generator share: the types it aims for, and what is in scope.

import type { Random } from "../abi/random.ts";

export const SCALARS = ["int", "double", "string", "boolean"] as const;
export const CONTAINERS = ["ints", "doubles", "typed", "record", "instance", "map"] as const;
export const VALUE_TYPES = [...SCALARS, ...CONTAINERS, "any"] as const;
/** A closure takes and gives a number. None is ever a value, since its text would be printed. */
export type Type = (typeof VALUE_TYPES)[number] | "closure";

/** Each program has only some, so that inference still has something to prove. */
export const FEATURES = [
  "edges",
  "holes",
  "classes",
  "accessors",
  "prototypes",
  "reshaping",
  "exceptions",
  "closures",
  "generators",
  "callbacks",
  "computed keys",
  "conversions",
  "bigints",
  "detours",
  "foreign writes",
  "async",
] as const;
export type Feature = (typeof FEATURES)[number];
const USUAL_FEATURES: Feature[] = ["edges", "classes", "closures", "callbacks"];

export const FIELDS = { count: "int", ratio: "double", label: "string", list: "ints" } as const;

const ANNOTATIONS: Record<Type, string> = {
  int: "number",
  double: "number",
  string: "string",
  boolean: "boolean",
  ints: "number[]",
  doubles: "number[]",
  typed: "Int32Array",
  record: "{ count: number; ratio: number; label: string; list: number[] }",
  instance: "C0",
  map: "Map<number, number>",
  any: "any",
  closure: "(value: number) => number",
};

/** Text that only the TypeScript form of the program has. */
export const typeOnly = (text: string): string => `«${text}»`;
export const asTypeScript = (program: string): string => program.replace(/[«»]/g, "");
export const asJavaScript = (program: string): string => program.replace(/«.*?»/g, "");

export interface Variable {
  name: string;
  type: Type;
  isMutable: boolean;
}

export interface Signature {
  name: string;
  parameters: Type[];
  result: Type;
}

/** A weight, and what to do if it is drawn. A weight of false leaves the choice out. */
export type Choice<Result> = [weight: number | false, make: () => Result];

export class Context {
  variables: Variable[] = [];
  /** Only what has been written may be called, so nothing recurses without a bound. */
  readonly functions: Signature[] = [];
  readonly generators: string[] = [];
  readonly classes: string[] = [];
  readonly methods: Signature[] = [];
  /** The result type of the function that is being written. */
  result: Type | undefined;
  isInLoop = false;
  private readonly features: Set<Feature>;
  /** How often a value is not of the type that its place says. */
  readonly wrongness: number;
  private nameCount = 0;

  constructor(readonly random: Random) {
    const density = random.pick([0.15, 0.3, 0.6]);
    this.features = new Set(
      FEATURES.filter((name) => this.chance(USUAL_FEATURES.includes(name) ? 0.7 : density)),
    );
    this.wrongness = random.pick([0, 0, 0.01, 0.03, 0.1]);
  }

  has(feature: Feature): boolean {
    return this.features.has(feature);
  }

  chance(probability: number): boolean {
    return this.random.below(1000) < probability * 1000;
  }

  pick<Item>(items: readonly Item[]): Item {
    return this.random.pick([...items]);
  }

  /** Picks one of the words. */
  word(words: string): string {
    return this.pick(words.split(" "));
  }

  choose<Result>(...choices: Choice<Result>[]): Result {
    return this.pick(choices.flatMap(([weight, make]) => Array(weight || 0).fill(make)))();
  }

  several<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
    const length = least + this.random.below(most - least + 1);
    return Array.from({ length }, (_, index) => make(index));
  }

  valueType(): Type {
    const type = this.pick([...VALUE_TYPES, "int", "int", "int", "double", "double"] as const);
    return type === "instance" && this.classes.length === 0 ? "record" : type;
  }

  annotation(type: Type): string {
    if (this.chance(0.3)) return "";
    return typeOnly(`: ${ANNOTATIONS[this.chance(this.wrongness * 3) ? this.valueType() : type]}`);
  }

  freshName(prefix: string): string {
    return `${prefix}${this.nameCount++}`;
  }

  declare(type: Type, isMutable: boolean): string {
    const name = this.freshName("v");
    this.variables.push({ name, type, isMutable });
    return name;
  }

  /** Forgets what `write` declares. */
  scoped<Result>(write: () => Result, changes: Partial<Context> = {}): Result {
    const { variables, result, isInLoop } = this;
    Object.assign(this, { variables: [...variables] }, changes);
    const written = write();
    Object.assign(this, { variables, result, isInLoop });
    return written;
  }
}
