/** Works out as much of a computed path as the text of its file says. */
import type * as t from "@babel/types";
import { baseNameOf, directoryOf } from "../../../source/path.ts";
import { constantString, isMember } from "../parse/nodes.ts";

/** How a path starts. */
export interface PathStart {
  readonly text: string;
  readonly isWhole: boolean;
  /** It starts from `__dirname` or the like, which is written as ".". */
  readonly isOwn: boolean;
}

const UNKNOWN: PathStart = { text: "", isWhole: false, isOwn: false };
const DEEPEST = 40;

export class PathReader {
  /** `variables` has the initial values of names, whatever their scopes. */
  constructor(
    private readonly file: string,
    private readonly variables: ReadonlyMap<string, t.Node> = new Map(),
  ) {}

  read(node: t.Node, depth = 0): PathStart {
    if (depth > DEEPEST) return UNKNOWN;
    const constant = constantString(node);
    if (constant !== undefined) return { text: constant, isWhole: true, isOwn: false };
    const name =
      isMember(node) && node.object.type === "MetaProperty"
        ? `__${nameAtEnd(node)}`
        : nameAtEnd(node);
    if (name === "__dirname") return { text: ".", isWhole: true, isOwn: true };
    if (name === "__filename" || name === "__url")
      return { text: `./${baseNameOf(this.file)}`, isWhole: true, isOwn: true };
    const read = (part: t.Node): PathStart => this.read(part, depth + 1);
    switch (node.type) {
      case "Identifier": {
        const value = this.variables.get(node.name);
        return value === undefined ? UNKNOWN : read(value);
      }
      case "BinaryExpression":
        return node.operator === "+" ? joined([node.left, node.right], "", read) : UNKNOWN;
      case "TemplateLiteral":
        return joined(
          node.quasis.flatMap(({ value }, index) => [
            value.cooked ?? "",
            ...node.expressions.slice(index, index + 1),
          ]),
          "",
          read,
        );
      case "CallExpression":
      case "NewExpression":
        return readCall(nameAtEnd(node.callee), node.arguments, read);
      default:
        return UNKNOWN;
    }
  }
}

type Read = (node: t.Node) => PathStart;

function readCall(name: string, values: readonly t.Node[], read: Read): PathStart {
  if (name === "join" || name === "resolve") return joined(values, "/", read);
  if (!/^(fileURLToPath|dirname|URL)$/.test(name) || values.length !== (name === "URL" ? 2 : 1))
    return UNKNOWN;
  const base = read(values[values.length - 1]);
  if (name === "fileURLToPath") return base;
  if (!base.isWhole) return UNKNOWN;
  if (name === "dirname") return { ...base, text: `${base.text}/..` };
  const { text, isWhole } = read(values[0]);
  return { text: directoryOf(base.text) + text, isWhole, isOwn: base.isOwn };
}

function joined(parts: readonly (t.Node | string)[], separator: string, read: Read): PathStart {
  const known: PathStart[] = [];
  for (const part of parts) {
    if (part !== "")
      known.push(
        typeof part === "string" ? { text: part, isWhole: true, isOwn: false } : read(part),
      );
    if (known.at(-1)?.isWhole === false) break;
  }
  const text = known.map((part) => part.text).join(separator);
  return { text, isWhole: known.at(-1)?.isWhole ?? false, isOwn: known.at(0)?.isOwn ?? false };
}

/** The `name` of `name`, of `object.name` and of `(0, object.name)`. */
function nameAtEnd(node: t.Node): string {
  if (node.type === "SequenceExpression")
    return nameAtEnd(node.expressions[node.expressions.length - 1]);
  const last = isMember(node) && !node.computed ? node.property : node;
  return last.type === "Identifier" ? last.name : "";
}
