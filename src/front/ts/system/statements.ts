/** Statements. An error ends only the statement that it is in, so that one run reports them all. */
import type {
  ForOfStatement,
  IfStatement,
  Node,
  Statement,
  SwitchStatement,
  TryStatement,
  VariableDeclaration,
} from "@babel/types";
import { type Block, NO_BLOCK, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { SwitchCase } from "../../../ir/values.ts";
import { addVariable, ControlFlow } from "../managed-control.ts";
import type { Body, Operand } from "./body.ts";
import { convert } from "./conversions.ts";
import { Effect } from "./effects.ts";
import { lowerAs, lowerCondition, lowerExpression } from "./expressions.ts";
import { equals } from "./operators.ts";
import { itemPlace, lengthOf, pathOf } from "./places.ts";
import { nameOf, walk } from "./sources.ts";
import {
  hasValue,
  Kind,
  machineType,
  narrowByAssignment,
  type SystemType,
  UNDEFINED,
  VALUE,
} from "./types.ts";

/** What a node assigns to, if it is an assignment. */
export function assignedBy(node: Node): Node | undefined {
  if (node.type === "AssignmentExpression") return node.left;
  return node.type === "UpdateExpression" ? node.argument : undefined;
}

export class Statements {
  hasErrors = false;
  private readonly control: ControlFlow;

  /** `finish` returns from the function. */
  constructor(
    private readonly body: Body,
    private readonly result: SystemType,
    finish: (value: Value) => void,
  ) {
    this.control = new ControlFlow(body, finish);
  }

  lowerAll(statements: readonly Statement[]): void {
    this.body.inScope(() => {
      for (const statement of statements) this.attempt(statement);
    });
  }

  /** Makes a variable that starts with the operand, which has been converted to its type. */
  declare(name: string, type: SystemType, operand: Operand): void {
    const { body } = this;
    const isInSlot = body.assignedNames.has(name);
    const place = isInSlot ? addVariable(body, machineType(type)) : operand.value;
    if (isInSlot) body.store(place, operand.value);
    const { path } = body.bind(name, type, place, isInSlot);
    const narrowed = narrowByAssignment(type, operand.type);
    if (narrowed !== type) body.learn(path, narrowed);
  }

  return(argument: Node | null | undefined, node: Node): void {
    const { body, result } = this;
    const operand = argument
      ? lowerExpression(body, argument, hasValue(result) ? result : undefined)
      : { type: UNDEFINED, value: body.tagged(undefined) };
    this.control.return(convert(body, operand, result, argument ?? node).value);
  }

  private attempt(statement: Statement): void {
    const { body } = this;
    const { facts } = body;
    if (body.compilation.attempt(() => this.lower(statement, []))) return;
    this.hasErrors = true;
    body.continueUnreachable();
    body.facts = facts;
  }

  private lower(node: Statement, labels: readonly string[]): void {
    const { body, control } = this;
    switch (node.type) {
      case "BlockStatement":
        this.lowerAll(node.body);
        return;
      case "EmptyStatement":
        return;
      case "ExpressionStatement":
        lowerExpression(body, node.expression);
        return;
      case "VariableDeclaration":
        this.declaration(node);
        return;
      case "IfStatement":
        this.if(node);
        return;
      case "WhileStatement":
      case "DoWhileStatement":
        this.loop(node, labels, node.test, undefined);
        return;
      case "ForStatement":
        body.inScope(() => {
          if (node.init?.type === "VariableDeclaration") this.declaration(node.init);
          else if (node.init) lowerExpression(body, node.init);
          this.loop(node, labels, node.test ?? undefined, node.update ?? undefined);
        });
        return;
      case "ForOfStatement":
        body.inScope(() => this.forOf(node, labels));
        return;
      case "SwitchStatement":
        this.switch(node, labels);
        return;
      case "LabeledStatement": {
        const all = [...labels, node.label.name];
        const breakTo = body.fn.addBlock();
        const targets = { labels: all, breakTo, continueTo: NO_BLOCK, takesPlainBreak: false };
        control.within(targets, () => this.lower(node.body, all));
        this.fallInto(breakTo);
        return;
      }
      case "BreakStatement":
        control.break(node.label?.name);
        return;
      case "ContinueStatement":
        control.continue(node.label?.name);
        return;
      case "ReturnStatement":
        this.return(node.argument, node);
        return;
      case "ThrowStatement":
        if (body.catchDepth === 0) body.routine.effects.gain(Effect.Throws);
        body.throw(lowerAs(body, node.argument, VALUE).value);
        return;
      case "TryStatement":
        this.try(node);
        return;
      default:
        body.fail(node, `this kind of statement (${node.type}) is not in the subset`);
    }
  }

  private fallInto(block: Block): void {
    this.body.jump(block);
    this.body.atEnd(block);
  }

  private declaration({ declarations }: VariableDeclaration): void {
    const { body } = this;
    for (const { id, init } of declarations) {
      if (id.type !== "Identifier") body.fail(id, "destructuring is not in the subset");
      else {
        try {
          const [type, operand] = this.initialValue(
            id,
            body.scope.annotated(id.typeAnnotation),
            init,
          );
          this.declare(id.name, type, operand);
        } catch (error) {
          body.bind(id.name, undefined, NO_VALUE);
          throw error;
        }
      }
    }
  }

  private initialValue(
    id: Node,
    written: SystemType | undefined,
    init: Node | null | undefined,
  ): [SystemType, Operand] {
    const { body } = this;
    if (init && written !== undefined) return [written, lowerAs(body, init, written)];
    if (init) {
      const operand = lowerExpression(body, init);
      if (!hasValue(operand.type)) body.fail(init, "this has no value");
      return [operand.type, operand];
    }
    const type = written ?? body.fail(id, "a variable needs a type or a value");
    const value =
      type.kind === Kind.Tagged ? body.tagged(undefined) : body.fn.zero(machineType(type));
    return [type, { type, value }];
  }

  private if({ test, consequent, alternate }: IfStatement): void {
    const { body } = this;
    const [whenTrue, after] = [body.fn.addBlock(), body.fn.addBlock()];
    const whenFalse = alternate ? body.fn.addBlock() : after;
    lowerCondition(body, test, whenTrue, whenFalse);
    body.atEnd(whenTrue);
    this.attempt(consequent);
    if (alternate) {
      body.jump(after);
      body.atEnd(whenFalse);
      this.attempt(alternate);
    }
    this.fallInto(after);
  }

  /** Enters a loop's first block, knowing nothing of what the loop assigns to. */
  private enterLoop(loop: Node): Block {
    const { body } = this;
    if (body.facts !== null && body.facts.size > 0) {
      walk(loop, (node) => {
        const target = assignedBy(node);
        if (target !== undefined) body.forget(pathOf(body, target));
      });
    }
    const header = body.fn.addBlock();
    this.fallInto(header);
    return header;
  }

  private loopBody(statement: Statement, labels: readonly string[], breakTo: Block): void {
    const continueTo = this.body.fn.addBlock();
    const targets = { labels, breakTo, continueTo, takesPlainBreak: true };
    this.control.within(targets, () => this.attempt(statement));
    this.fallInto(continueTo);
  }

  private loop(
    node: Statement & { body: Statement },
    labels: readonly string[],
    test?: Node,
    update?: Node,
  ): void {
    const { body } = this;
    const after = body.fn.addBlock();
    const header = this.enterLoop(node);
    const testsLast = node.type === "DoWhileStatement";
    if (test !== undefined && !testsLast) {
      const first = body.fn.addBlock();
      lowerCondition(body, test, first, after);
      body.atEnd(first);
    }
    this.loopBody(node.body, labels, after);
    if (update !== undefined) lowerExpression(body, update);
    if (test !== undefined && testsLast) lowerCondition(body, test, header, after);
    else body.jump(header);
    body.atEnd(after);
  }

  private forOf(node: ForOfStatement, labels: readonly string[]): void {
    const { body } = this;
    const { left } = node;
    const id = left.type === "VariableDeclaration" ? left.declarations[0].id : left;
    if (id === left || id.type !== "Identifier") body.fail(left, "this must declare one variable");
    const sequence = lowerExpression(body, node.right);
    const length = lengthOf(body, sequence, node);
    const counter = addVariable(body, Type.I64);
    body.store(counter, body.int(0));
    const after = body.fn.addBlock();
    const header = this.enterLoop(node);
    const index = body.load(Type.I64, counter);
    body.guard(body.binary(Op.SLt, index, length), after);
    const item = itemPlace(body, sequence, index, node);
    this.declare(nameOf(id), item.type, { type: item.type, value: item.load() });
    this.loopBody(node.body, labels, after);
    body.store(counter, body.withConstant(Op.Add, index, 1));
    body.jump(header);
    body.atEnd(after);
  }

  private switch(node: SwitchStatement, labels: readonly string[]): void {
    const { body } = this;
    const subject = lowerExpression(body, node.discriminant);
    const blocks = node.cases.map(() => body.fn.addBlock());
    const breakTo = body.fn.addBlock();
    const otherwise = blocks[node.cases.findIndex(({ test }) => !test)] ?? breakTo;
    const cases: SwitchCase[] = [];
    const targets = [otherwise];
    for (const [index, { test }] of node.cases.entries()) {
      if (!test) continue;
      if (subject.type.kind === Kind.Int) {
        const low = body.compilation.constants.integer(body.scope, test);
        if (cases.some((other) => other.low === low)) body.fail(test, "this case is repeated");
        cases.push({ low, high: low, edge: targets.push(blocks[index]) - 1 });
      } else {
        const next = body.fn.addBlock();
        body.branch(equals(body, subject, lowerExpression(body, test), test), blocks[index], next);
        body.atEnd(next);
      }
    }
    if (cases.length > 0) body.switch(subject.value, targets, cases);
    else body.jump(otherwise);
    body.continueUnreachable();
    this.control.within({ labels, breakTo, continueTo: NO_BLOCK, takesPlainBreak: true }, () => {
      for (const [index, { consequent }] of node.cases.entries()) {
        this.fallInto(blocks[index]);
        this.lowerAll(consequent);
      }
    });
    this.fallInto(breakTo);
  }

  private try({ block, handler, finalizer }: TryStatement): void {
    const { body, control } = this;
    const lowerProtected = (): void => {
      if (!handler) {
        this.lowerAll(block.body);
        return;
      }
      const lowerBlock = (): void => {
        body.catchDepth++;
        this.lowerAll(block.body);
        body.catchDepth--;
      };
      control.tryCatch(lowerBlock, (value) =>
        body.inScope(() => {
          if (handler.param) this.declare(nameOf(handler.param), VALUE, { type: VALUE, value });
          this.lowerAll(handler.body.body);
        }),
      );
    };
    if (finalizer) control.tryFinally(lowerProtected, () => this.lowerAll(finalizer.body));
    else lowerProtected();
  }
}
