/** Reads the attributes that make up a `Contract`. */
import { BUILTIN_PREFIX } from "../builtins.ts";
import { requireInteger } from "../check/evaluate.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { type Contract, combineContracts, NO_CONTRACT, Ownership } from "../tree/contract.ts";
import { parseAssignment } from "./expressions.ts";
import type { Parser } from "./parser.ts";

const ANNOTATIONS: Readonly<Record<string, Ownership>> = {
  quern_owned: Ownership.Owned,
  quern_borrowed: Ownership.Borrowed,
  quern_nullable: Ownership.Nullable,
  quern_fills: Ownership.Fills,
  quern_empties: Ownership.Empties,
};
const LAST_TRACKED_ARGUMENT = 30;

/** Adds the attribute `name` to `old`. Its arguments, if `isGiven`, are next. */
export function parseContract(
  parser: Parser,
  name: string,
  isGiven: boolean,
  old: Contract,
): Contract {
  const added = (part: Partial<Contract>): Contract =>
    combineContracts(old, { ...NO_CONTRACT, ...part });
  if (name === "nonnull") return added({ nonNull: isGiven ? parseArgumentSet(parser) : -1 });
  if (name === "returns_nonnull") return added({ returnsNonNull: true });
  if (name === "quern_unsafe") return added({ isUnsafe: true });
  if (Object.hasOwn(ANNOTATIONS, name)) return added({ ownership: ANNOTATIONS[name] });
  if (name !== "malloc" || !parser.at(TokenKind.Identifier) || !isGiven) return old;
  const deallocator = parser.text().replace(BUILTIN_PREFIX, "");
  parser.advance();
  const argument = parser.accept(TokenKind.Comma) ? parseArgumentIndex(parser) : 0;
  return added({ deallocators: [{ name: deallocator, argument }] });
}

function parseArgumentIndex(parser: Parser): number {
  return Number(requireInteger(parser.checker, parseAssignment(parser)) ?? 0) - 1;
}

function parseArgumentSet(parser: Parser): number {
  let set = 0;
  do {
    const index = parseArgumentIndex(parser);
    if (index >= 0 && index <= LAST_TRACKED_ARGUMENT) set |= 1 << index;
  } while (parser.accept(TokenKind.Comma));
  return set;
}
