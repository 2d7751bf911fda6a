/**
 * Makes modules of imported C. Each function, constant and type is a module of its own, written when
 * something first needs it, and an import statement leads to one that passes on the names it asks for.
 */
import type * as t from "@babel/types";
import type { CExport, CExports } from "../../foreign.ts";
import { BUILT_IN_FOLDER } from "../modules/built-in.ts";
import type { CLoader, Registry, Request } from "../modules/registry.ts";
import { type Target, Unit } from "../modules/unit.ts";
import { nameOf } from "../parse/nodes.ts";
import { identityOf, isText, whyNotImportable } from "./crossing.ts";
import { ModuleText, Numbering, SUPPORT, type Subject } from "./module-text.ts";

const SUPPORT_PATH = `${BUILT_IN_FOLDER}internal/foreign.ts`;

class CFile {
  /** Unless it is only linked. */
  exports: CExports | undefined;
  /** The names that the program asks for. */
  readonly imported = new Set<string>();
  readonly units = new Map<unknown, Unit>();

  constructor(readonly path: string) {}
}

export class CImports implements CLoader {
  readonly files = new Map<string, CFile>();
  private readonly byRequest = new Map<t.Node, Target>();
  private readonly numbering = new Numbering();

  /** `describe` gives nothing for a file with errors, which it has reported. */
  constructor(
    private readonly describe: (path: string) => CExports | undefined,
    private readonly pointerSize: number,
  ) {}

  lookUp(registry: Registry, importer: Unit, request: Request, path: string): Target {
    const target = this.byRequest.get(request.node) ?? this.load(registry, importer, request, path);
    this.byRequest.set(request.node, target);
    return target;
  }

  private load(
    registry: Registry,
    importer: Unit,
    { node, specifier }: Request,
    path: string,
  ): Target {
    const file = this.files.get(path) ?? new CFile(path);
    this.files.set(path, file);
    const { source } = importer.code;
    const named = namesImported(importer, node);
    if (named instanceof Map && named.size === 0) return registry.write(importer, "");
    file.exports ??= this.describe(path);
    if (file.exports === undefined) return source.error(node, `'${specifier}' has errors`);

    const wanted =
      named instanceof Map ? [] : wholeOf(file.exports, named === "all" ? undefined : source.text);
    for (const [name, at] of named instanceof Map ? named : []) {
      const entity = file.exports.get(name);
      if (entity === undefined) continue;
      const reason = whyNotImportable(entity);
      if (reason !== undefined)
        return source.error(at, `'${name}' (${entity.place}) cannot be imported: ${reason}`);
      wanted.push(entity);
    }
    const support = registry.find(SUPPORT_PATH, undefined);
    if (!(support instanceof Unit)) return support;
    const links: Record<string, Unit> = { [SUPPORT]: support };
    const lines = [`export { keep as $keep, release as $release } from "${SUPPORT}";`];
    for (const entity of wanted) {
      file.imported.add(entity.name);
      const subject = subjectOf(entity);
      if (subject === undefined) continue;
      links[`c:${entity.name}`] = this.unitOf(registry, importer, file, subject, support);
      lines.push(`export { default as ${entity.name} } from "c:${entity.name}";`);
    }
    return registry.write(importer, lines.join("\n"), links);
  }

  /** Writes a module, and then those that it needs. Types may need each other in a cycle. */
  private unitOf(
    registry: Registry,
    importer: Unit,
    file: CFile,
    first: Subject,
    support: Unit,
  ): Unit {
    const unlinked: [Unit, readonly Subject[]][] = [];
    const find = (subject: Subject): Unit => {
      const key = keyOf(subject);
      const known = file.units.get(key);
      if (known !== undefined) return known;
      const text = new ModuleText(file.path, this.numbering, this.pointerSize);
      const unit = registry.write(importer, text.write(subject));
      unit.thunks = text.thunks;
      file.units.set(key, unit);
      unlinked.push([unit, text.needs]);
      return unit;
    };
    const found = find(first);
    // The list grows as it is walked.
    for (const [unit, needs] of unlinked) {
      const links = needs.map((subject, index): [string, Unit] => [`${index}`, find(subject)]);
      unit.links = new Map([[SUPPORT, support], ...links]);
    }
    return found;
  }
}

function keyOf(subject: Subject): unknown {
  if (subject.kind !== "pointer")
    return subject.kind === "record" ? subject.record : subject.entity;
  // Items are read by their own type, which the identity leaves partly open.
  const { target } = subject.type;
  if (target.kind === "record") return `${target.record.identity} ${target.record.name}`;
  return `${identityOf(target)} ${target.spelling} ${isText(subject.type)}`;
}

/** Nothing for a type that has no value in a script. */
function subjectOf(entity: CExport): Subject | undefined {
  if (entity.kind !== "type") return { kind: "export", entity };
  return entity.type.kind === "record" ? { kind: "record", record: entity.type.record } : undefined;
}

/** The names that a request asks for, each with its place; or else how it takes the whole module. */
function namesImported(
  { code }: Unit,
  specifier: t.Node,
): Map<string, t.Node> | "all" | "namespace" {
  const statements = code.node.type === "Program" ? code.node.body : [];
  const statement = statements.find((each) => "source" in each && each.source === specifier);
  if (statement === undefined) return "namespace";
  if (!("specifiers" in statement)) return "all";
  const names = new Map<string, t.Node>();
  for (const each of statement.specifiers ?? []) {
    if (each.type === "ImportNamespaceSpecifier") return "namespace";
    if (each.type === "ImportSpecifier") names.set(nameOf(each.imported), each);
    else if (each.type === "ExportSpecifier") names.set(nameOf(each.local), each);
    else if (each.type === "ExportNamespaceSpecifier") return "all";
    else names.set("default", each);
  }
  return names;
}

/**
 * What can cross. A header may declare things that no library defines, so where the importer's
 * `text` is given, what would need the linker is there only if the text has its name.
 */
function wholeOf(exports: CExports, text: string | undefined): CExport[] {
  const words = new Set(text?.match(/\w+/g));
  const members = new Set(text?.match(/(?<=\.)\w+/g));
  return [...exports.values()].filter((entity) => {
    if (whyNotImportable(entity) !== undefined) return false;
    const isLinked =
      entity.kind === "function"
        ? !entity.isDefined
        : entity.kind === "value" && entity.value === undefined;
    if (entity.isFromSystem) return members.has(entity.name);
    return text === undefined || !isLinked || words.has(entity.name);
  });
}
