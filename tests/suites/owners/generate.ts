// Random annotated C. The generator does not know the rules: it strings together idioms that are
// right in some surroundings, on places chosen blindly, and now and then spoils one. So borrows go
// stale and arguments overlap by chance, and many of the results are wrong.

import type { Random } from "../abi/random.ts";

/**
 * Statements are separated by `|`. `A` and `B` stand for owning places, `P` and `Q` for borrows,
 * and `X` for a box. `t` is a spare owner, `s` a borrowed string and `link` a borrowed place.
 * A spoilt idiom may give up as if memory had run out, which is no fault, and so exits with 0.
 */
const IDIOMS = [
  "destroy(A);|A = NULL;",
  "t = make(2);|destroy(A);|A = t;",
  "t = A;|A = B;|B = t;",
  "t = A;|A = NULL;|destroy(B);|B = t;",
  "t = A;|if (t) {|A = t->right;|destroy(t->left);|free(t->name);|free(t);|}",
  "t = make(0);|destroy(t->right);|t->right = A;|A = t;",
  "if (A && A->left) {|t = A->left;|A->left = t->right;|t->right = A;|A = t;|}",
  'if (!A) {|t = calloc(1, sizeof *t);|if (!t) _Exit(0);|t->name = strdup("new");|if (!t->name) _Exit(0);|A = t;|}',
  "if (A) {|char *OWNED name = realloc(A->name, 64);|if (name) A->name = name;|}",
  "drop(&A);|grow(&A);",
  "if (!A) {|A = make(1);|}",
  "if (!A) {|A = B;|B = NULL;|}",
  "swap(&A, &B);",
  "if (A) prune(A);",
  "look(A);",
  "P = A;",
  "P = A;|look(P);",
  "P = flip() ? A : Q;",
  "if (P) P = P->left;",
  "while (P && P->right && more()) P = P->right;",
  "if (P) Q = leftmost(P);",
  "if (P) prune(P);",
  "look(P);",
  "look(p);|look(q);|sum += s[0];",
  "if (P) s = P->name;",
  "link = &A;",
  "while (*link && more()) link = flip() ? &(*link)->left : &(*link)->right;",
  "look(*link);",
  "i = !i;",
  "destroy(X.slots[i]);|X.slots[i] = NULL;|i = flip();",
  "{|Box moved = X;|look(moved.root);|X = moved;|}",
  "drop_box(&X);|fill_box(&X);",
  "{|__attribute__((cleanup(drop))) Node *OWNED NULLABLE brief = make(1);|P = brief;|look(P);|P = NULL;|}",
  '{|Node local = {.name = strdup("local")};|if (!local.name) _Exit(0);|P = &local;|P = Q;|free(local.name);|}',
  "renew_kept();",
  "if (flip()) goto done;",
];
const BORROWS = ["p", "q"];

/** A place, and the test that must come before its use. */
type Place = [text: string, guard?: string];

class Writer {
  constructor(
    private readonly random: Random,
    private readonly boxes: string[],
    private readonly owners: string[],
    private readonly callee: string,
  ) {}

  statements(count: number, depth = 0): string[] {
    return Array.from({ length: count }, () => this.statement(depth)).flat();
  }

  private statement(depth: number): string[] {
    const { random, callee } = this;
    if (depth < 2 && random.oneIn(6)) {
      const head = random.pick(["if (flip()) {", "while (more()) {"]);
      const exit = head.startsWith("while") && random.oneIn(3) ? ["if (flip()) break;"] : [];
      return [head, ...this.statements(1 + random.below(2), depth + 1), ...exit, "}"];
    }
    const idiom =
      callee !== "" && random.oneIn(8) ? `Q = ${callee}(&X, P, &A);` : random.pick(IDIOMS);
    const [first, second] = [this.place(), this.place()];
    const names = {
      A: first[0],
      B: second[0],
      P: random.pick(BORROWS),
      Q: random.pick(BORROWS),
      X: random.pick(this.boxes),
    };
    const guards = [/\bA\b/.test(idiom) && first[1], /\bB\b/.test(idiom) && second[1]].filter(
      Boolean,
    );
    const lines = idiom.replace(/\b[ABPQX]\b/g, (letter) => names[letter]).split("|");
    const all = guards.length === 0 ? lines : [`if (${guards.join(" && ")}) {`, ...lines, "}"];
    return random.oneIn(5) ? this.spoil(all) : all;
  }

  private place(): Place {
    const { random } = this;
    const box = random.pick(this.boxes);
    const owner = random.pick([
      ...this.owners,
      "(*link)",
      `${box}.root`,
      `${box}.slots[${random.pick(["0", "1", "i"])}]`,
    ]);
    if (random.oneIn(24)) return ["kept"];
    if (random.oneIn(2)) return [owner];
    const holder = random.oneIn(2) ? random.pick(BORROWS) : owner;
    return [`${holder}->${random.pick(["left", "right"])}`, holder];
  }

  /** Drops, repeats or swaps a statement, or drops a test. */
  private spoil(lines: string[]): string[] {
    const { random } = this;
    const isPlain = (line = ""): boolean => line.endsWith(";") && !/OWNED|^(Box|Node) /.test(line);
    const index = random.below(lines.length);
    const line = lines[index];
    if (line.startsWith("if (") && line.endsWith("{")) return lines.with(index, "{");
    if (!isPlain(line)) return lines;
    if (random.oneIn(3) && isPlain(lines[index + 1]))
      return lines.toSpliced(index, 2, lines[index + 1], line);
    return random.oneIn(3) ? lines.toSpliced(index, 0, line) : lines.toSpliced(index, 1);
  }
}

/** A function `scenario_N` and its callee, which between them must release all that they make. */
export function generateScenario(random: Random, number: number): string {
  const locals = ["Node *OWNED NULLABLE t;", 'const char *s = "text";', "int i = flip();"];
  const inner = new Writer(random, ["(*box)"], ["(*place)"], "");
  const outer = new Writer(random, ["x", "y"], ["a", "b"], `callee_${number}`);
  const lastUse = random.pick(["", "look(p);", "look(q);", "look(*link);", "sum += s[0];"]);
  return [
    `static Node *NULLABLE callee_${number}(Box *box, Node *NULLABLE p, Node *OWNED NULLABLE *place) {`,
    ...locals,
    "Node *NULLABLE q = box->root, *OWNED NULLABLE *link = place;",
    ...inner.statements(random.below(2)),
    `done: return ${random.pick(["NULL", "box->root", "*place", "p", "q"])};`,
    "}",
    `static void scenario_${number}(void) {`,
    ...locals,
    "Box x, y;",
    "fill_box(&x), fill_box(&y);",
    "Node *OWNED NULLABLE a = make(3), *OWNED NULLABLE b = flip() ? make(2) : NULL;",
    "Node *NULLABLE p = a, *NULLABLE q = x.root, *OWNED NULLABLE *link = &y.root;",
    ...outer.statements(1 + random.below(4)),
    `done: ${lastUse}`,
    "destroy(a), destroy(b), drop_box(&x), drop_box(&y);",
    "}",
  ].join("\n");
}

/** Its argument is the number of a scenario, which it runs many times, with different choices. */
export function generateMain(count: number): string {
  const cases = Array.from(
    { length: count },
    (_, number) => `case ${number}: scenario_${number}(); break;`,
  );
  return `int main(int count, char **arguments) {
    for (unsigned run = 0; run < 48; run++) {
      choices = run * 2654435761u, fuel = 12;
      renew_kept();
      switch (atoi(arguments[1])) { ${cases.join(" ")} }
    }
    drop_kept();
  }`;
}
