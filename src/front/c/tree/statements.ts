/**
 * Checked statements. Labels, `case` included, are statements of their own in the enclosing
 * block, so a run of them is a list. An `else if` chain runs along `otherwise` and has no length
 * limit: loop along it. Conditions are any scalar, to be compared with zero.
 */
import type { Cleanup, Initializer, Label, Local } from "./declarations.ts";
import type { Expr, Integer } from "./expressions.ts";

export enum StatementKind {
  Expression,
  Declare,
  Block,
  If,
  Loop,
  Switch,
  Label,
  Goto,
  ComputedGoto,
  Break,
  Continue,
  Return,
  Asm,
}

interface Node<Kind extends StatementKind> {
  readonly kind: Kind;
  readonly position: number;
}

/** For a `ComputedGoto`, the expression is the pointer jumped to. */
export interface ExpressionStatement
  extends Node<StatementKind.Expression | StatementKind.ComputedGoto> {
  readonly expr: Expr;
}

/**
 * Where an automatic variable is declared. A jump may pass it by, so only variable-length arrays
 * get their storage here.
 */
export interface DeclareStatement extends Node<StatementKind.Declare> {
  readonly local: Local;
  readonly initializer: Initializer | null;
  /** What must happen on leaving the variable's scope; it is the innermost one from here on. */
  readonly cleanup: Cleanup | null;
}

/** A scope. The empty statement is an empty block; `for (init; ...)` is a block around a loop. */
export interface BlockStatement extends Node<StatementKind.Block> {
  readonly statements: readonly Statement[];
  /** Of the closing brace, if it has one. */
  readonly endPosition: number;
  /** The ownership checker is to trust it. */
  readonly isUnsafe: boolean;
}

export interface IfStatement extends Node<StatementKind.If> {
  readonly condition: Expr;
  readonly consequent: Statement;
  otherwise: Statement | null;
}

/** `while`, `for` and, with `testsFirst` false, `do`. */
export interface LoopStatement extends Node<StatementKind.Loop> {
  readonly condition: Expr | null;
  readonly step: Expr | null;
  readonly body: Statement;
  readonly testsFirst: boolean;
}

/** The values from `low` to `high`, both included, in the type of the switch's value. */
export interface SwitchCase {
  readonly low: Integer;
  readonly high: Integer;
  readonly label: Label;
}

export interface SwitchStatement extends Node<StatementKind.Switch> {
  /** A promoted integer. */
  readonly value: Expr;
  readonly body: Statement;
  /** Sorted and disjoint. Adjacent `case`s with no statement between them share a label. */
  readonly cases: readonly SwitchCase[];
  readonly defaultLabel: Label | null;
}

export interface LabelStatement extends Node<StatementKind.Label | StatementKind.Goto> {
  readonly label: Label;
}

export type JumpStatement = Node<StatementKind.Break | StatementKind.Continue>;

export interface ReturnStatement extends Node<StatementKind.Return> {
  /** Of the return type, even if that is `void`. Old code may omit it in any function. */
  readonly value: Expr | null;
  /** The value is a `Call` that has to be compiled as a jump. */
  readonly isMustTail: boolean;
}

export interface AsmOperand {
  /** From `[name]`, or empty. */
  readonly name: string;
  readonly constraint: string;
  /** An lvalue for an output, and for an input whose constraint allows only memory. */
  readonly expr: Expr;
}

export interface AsmStatement extends Node<StatementKind.Asm> {
  readonly template: string;
  /** It has no operand lists, so `%` in the template is plain text. */
  readonly isBasic: boolean;
  /** Also set where it is implied: no outputs, or `asm goto`. */
  readonly isVolatile: boolean;
  readonly outputs: readonly AsmOperand[];
  readonly inputs: readonly AsmOperand[];
  readonly clobbers: readonly string[];
  readonly labels: readonly Label[];
}

export type Statement =
  | ExpressionStatement
  | DeclareStatement
  | BlockStatement
  | IfStatement
  | LoopStatement
  | SwitchStatement
  | LabelStatement
  | JumpStatement
  | ReturnStatement
  | AsmStatement;
