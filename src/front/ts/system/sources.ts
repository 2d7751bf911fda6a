/** The runtime's files: what each declares at its top level, and what its imports lead to. */
import { parse } from "@babel/parser";
import type {
  ClassDeclaration,
  FunctionDeclaration,
  Node,
  Statement,
  TSDeclareFunction,
  TSEnumDeclaration,
  TSInterfaceDeclaration,
  TSTypeAliasDeclaration,
  VariableDeclarator,
} from "@babel/types";

/** Something outside the subset. One with no message has been reported already. */
export class SubsetError extends Error {
  constructor(
    readonly file: SystemFile,
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

export type DeclarationNode =
  | FunctionDeclaration
  | TSDeclareFunction
  | ClassDeclaration
  | TSEnumDeclaration
  | TSTypeAliasDeclaration
  | TSInterfaceDeclaration
  | VariableDeclarator;

export interface Declaration {
  readonly file: SystemFile;
  readonly name: string;
  readonly node: DeclarationNode;
  /** The whole statement, which a comment may precede. */
  readonly statement: Statement;
  readonly isExported: boolean;
  readonly isMutable: boolean;
  /** The compiler itself provides it. */
  readonly isIntrinsic: boolean;
}

interface Import {
  readonly path: string;
  readonly name: string;
  readonly node: Node;
}

/** The files whose `declare`d names and basic types have no definition. */
const INTRINSIC_FILES = ["system.ts", "js/core/declare.ts"];

export class SystemFile {
  readonly declarations = new Map<string, Declaration>();
  /** Calls at the top level, which declare properties. */
  readonly statements: Statement[] = [];
  private readonly imports = new Map<string, Import>();
  private readonly wholeExports: string[] = [];

  /** `path` is relative to the runtime's folder, and a key of `files`. */
  constructor(
    readonly path: string,
    private readonly text: string,
    private readonly files: ReadonlyMap<string, SystemFile>,
  ) {}

  read(): void {
    for (const statement of this.parse()) this.add(statement);
  }

  fail(node: Node, message: string): never {
    throw new SubsetError(this, node.loc?.start.line ?? 1, message);
  }

  /** What a name at the top level means, through any imports. */
  find(name: string): Declaration | undefined {
    const own = this.declarations.get(name);
    const imported = this.imports.get(name);
    if (own !== undefined || imported === undefined) return own;
    const declaration = this.files.get(imported.path)?.findExport(imported.name);
    return declaration ?? this.fail(imported.node, `${imported.path} has no '${imported.name}'`);
  }

  /** The `@name value` pairs in the comment that ends just before a node. */
  tagsOf(node: Node): Map<string, string> {
    const { text } = this;
    let end = node.start ?? 0;
    while (end > 0 && text.charCodeAt(end - 1) <= 32) end--;
    const tags = new Map<string, string>();
    if (!text.endsWith("*/", end)) return tags;
    const comment = text.slice(text.lastIndexOf("/**", end), end);
    for (const [, name, value] of comment.matchAll(/\s@(\w+)(?: +([\w.]+))?/g))
      tags.set(name, value);
    return tags;
  }

  /** A name that no other file's declarations have. */
  qualify(name: string): string {
    return `${this.path.replace(/^js\/|\.ts$/g, "").replace(/\W/g, "_")}.${name}`;
  }

  private findExport(name: string): Declaration | undefined {
    let found = this.find(name);
    for (const path of this.wholeExports) found ??= this.files.get(path)?.findExport(name);
    return found;
  }

  private parse(): Statement[] {
    try {
      const options = { sourceType: "module", attachComment: false } as const;
      return parse(this.text, { ...options, plugins: ["typescript"] }).program.body;
    } catch (error) {
      if (!(error instanceof SyntaxError && "pos" in error)) throw error;
      const line = this.text.slice(0, Number(error.pos)).split("\n").length;
      throw new SubsetError(this, line, error.message);
    }
  }

  private add(statement: Statement): void {
    if (statement.type === "ExportAllDeclaration") {
      this.wholeExports.push(this.resolve(statement.source.value));
    } else if (statement.type === "ImportDeclaration") {
      const path = this.resolve(statement.source.value);
      for (const node of statement.specifiers) {
        if (node.type !== "ImportSpecifier") this.fail(node, "only named imports are supported");
        this.imports.set(node.local.name, { path, name: nameOf(node.imported), node });
      }
    } else if (statement.type !== "ExportNamedDeclaration") {
      this.declare(statement, statement);
    } else if (statement.declaration) {
      this.declare(statement.declaration, statement);
    } else {
      const { source, specifiers } = statement;
      if (!source) this.fail(statement, "put 'export' on the declaration itself");
      for (const node of specifiers) {
        const name = nameOf(node.type === "ExportSpecifier" ? node.local : node.exported);
        this.imports.set(nameOf(node.exported), { path: this.resolve(source.value), name, node });
      }
    }
  }

  private declare(inner: Statement, statement: Statement): void {
    const add = (name: string, node: DeclarationNode): void => {
      const isAmbient = ("declare" in inner && inner.declare) || node.type.startsWith("TS");
      this.declarations.set(name, {
        file: this,
        name,
        node,
        statement,
        isExported: inner !== statement,
        isMutable: inner.type === "VariableDeclaration" && inner.kind !== "const",
        isIntrinsic: isAmbient && INTRINSIC_FILES.includes(this.path),
      });
    };
    switch (inner.type) {
      case "VariableDeclaration":
        for (const node of inner.declarations) add(nameOf(node.id), node);
        break;
      case "FunctionDeclaration":
      case "TSDeclareFunction":
      case "ClassDeclaration":
      case "TSEnumDeclaration":
      case "TSTypeAliasDeclaration":
      case "TSInterfaceDeclaration":
        add(inner.id?.name ?? "", inner);
        break;
      default:
        this.statements.push(inner);
    }
  }

  private resolve(specifier: string): string {
    const parts = this.path.split("/").slice(0, -1);
    for (const part of specifier.split("/")) {
      if (part === "..") parts.pop();
      else if (part !== ".") parts.push(part);
    }
    return parts.join("/");
  }
}

/** The text of a name that is not computed, or the empty string. */
export function nameOf(node: Node): string {
  if (node.type === "Identifier") return node.name;
  if (node.type === "PrivateName") return node.id.name;
  return node.type === "StringLiteral" ? node.value : "";
}

/** Calls `visit` on a node and on everything inside it. */
export function walk(node: Node, visit: (node: Node) => void): void {
  visit(node);
  for (const key in node) {
    const child: unknown = node[key as keyof Node];
    if (typeof child !== "object" || child === null || key === "loc") continue;
    if (!Array.isArray(child)) {
      if ("type" in child) walk(child as Node, visit);
    } else {
      for (const item of child) if (item !== null) walk(item, visit);
    }
  }
}
