/**
 * Decides which of a unit's functions are annotated code: those that touch an annotation, and
 * those to which such a function hands a pointer, or from which it takes one.
 */
import { Ownership } from "../../front/c/tree/contract.ts";
import { Attribute, Global } from "../../front/c/tree/declarations.ts";
import { isExpr, walk } from "../../front/c/tree/walk.ts";
import { isConst, type Type, TypeKind } from "../../front/c/types/type.ts";
import type { SourceMap } from "../../source/source-map.ts";
import { type Library, type LibraryFunction, libraryName, Role } from "../library.ts";
import { EVERY_ELEMENT, Place, RootKind } from "./places.ts";
import { type Field, has, isPointer, Shapes } from "./shapes.ts";

const ONLY_BORROWS: LibraryFunction = { role: Role.Borrows, releaser: "", nonNull: 0, buffer: -1 };

export class AnnotatedUnit {
  readonly shapes: Shapes;
  readonly statics = new Place({ id: 0, kind: RootKind.Static, name: "", fields: [] });
  /** It grows as they are lowered. */
  readonly functions: Set<Global>;
  private readonly problems = new Map<Global, string[]>();

  constructor(
    definitions: readonly Global[],
    private readonly sources: SourceMap,
    private readonly library: Library,
  ) {
    this.shapes = new Shapes(sources);
    this.functions = new Set(
      definitions.filter((global) => !global.contract.isUnsafe && this.touchesAnnotation(global)),
    );
  }

  /** A system header's function that is given nothing but text to read is taken to keep none. */
  libraryFunction(global: Global): LibraryFunction | undefined {
    const { name, type, position, definition, attributes } = global;
    if (this.shapes.isAnnotated(type)) return undefined;
    const isSystems = name !== libraryName(name) || this.sources.isInSystemHeader(position);
    if (definition !== null && !isSystems) return undefined;
    const known = this.library.get(libraryName(name));
    if (known !== undefined || !isSystems) return known;
    const isText = (each: Type): boolean =>
      isPointer(each) && isConst(each.base) && each.base.size === 1;
    const isHarmless = (each: Type): boolean =>
      !this.shapes.holdsPointers(each) || (each !== type.base && isText(each));
    const mayJump = (attributes & Attribute.NoReturn) !== 0 && name.includes("jmp");
    return !mayJump && !type.isVariadic && [type.base, ...type.parameters].every(isHarmless)
      ? ONLY_BORROWS
      : undefined;
  }

  /** Annotated code names a global. Gives the reasons why it cannot rely on the declaration. */
  mention(global: Global, isUnsafe: boolean): string[] {
    const { type, name, definition, contract } = global;
    if (type.kind !== TypeKind.Function) return isUnsafe ? [] : this.problemsOfData(global);
    const dealsInPointers = [type.base, ...type.parameters].some((each) =>
      this.shapes.holdsPointers(each),
    );
    if (isUnsafe || contract.isUnsafe || !dealsInPointers) return [];
    if (definition !== null && !this.sources.isInSystemHeader(global.position))
      this.functions.add(global);
    else if (!this.shapes.isAnnotated(type))
      return [`the declaration of '${name}' does not say what it does with pointers`];
    return [];
  }

  /** The problems of a static object's first value, and of all that it leads to. */
  private problemsOfData(first: Global): string[] {
    const known = this.problems.get(first);
    if (known !== undefined) return known;
    const reached = new Set([first]);
    const problems: string[] = [];
    for (const global of reached) {
      problems.push(...this.problemsOfNulls(global).slice(0, 1));
      const fields = this.shapes.fields(global.type);
      for (const { target, offset } of global.data?.relocations ?? []) {
        if (!(target instanceof Global)) continue;
        if (target.type.kind !== TypeKind.Function) {
          reached.add(target);
          continue;
        }
        const fits = (field: Field): boolean =>
          (field.offset === offset || field.steps.includes(EVERY_ELEMENT)) &&
          this.shapes.mayConvert(target.type, field.type.base);
        if (!fields.some(fits))
          problems.push(
            `'${target.name}' is stored in '${global.name}' as another type, or with other annotations`,
          );
        problems.push(...this.mention(target, false));
      }
    }
    this.problems.set(first, problems.slice(0, 1));
    return problems.slice(0, 1);
  }

  private problemsOfNulls({ data, type, name }: Global): string[] {
    if (data === null || name === "") return [];
    const addresses = new Set(data.relocations.map(({ offset }) => offset));
    return this.shapes.fields(type).flatMap(({ type: pointer, offset, steps }) => {
      const subject = `'${name}${steps.join("")}'`;
      const isSet = addresses.has(offset);
      const areAllSet = steps.includes(EVERY_ELEMENT)
        ? addresses.size >= this.shapes.pointerCount(type)
        : isSet;
      if (isSet && has(pointer, Ownership.Owned))
        return [`the owner ${subject} starts as a pointer to static storage`];
      return areAllSet || has(pointer, Ownership.Nullable)
        ? []
        : [`${subject} starts as null, but is not NULLABLE`];
    });
  }

  private touchesAnnotation({ type, definition, position }: Global): boolean {
    if (definition === null || this.sources.isInSystemHeader(position)) return false;
    const { shapes } = this;
    let touches =
      shapes.isAnnotated(type) || definition.locals.some((local) => shapes.isAnnotated(local.type));
    walk(definition.body, (node) => {
      touches ||= isExpr(node) && shapes.isAnnotated(node.type);
    });
    return touches;
  }
}
