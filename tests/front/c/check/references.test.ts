import { expect, test } from "vitest";
import { Job } from "../../../../src/driver/job.ts";
import { createPreprocessor } from "../../../../src/driver/preprocess.ts";
import { Session } from "../../../../src/driver/session.ts";
import { parse } from "../../../../src/front/c/parse/parse.ts";
import { preprocess } from "../../../../src/front/c/preprocess/preprocess.ts";
import { createNodeHost } from "../../../../src/host/node.ts";
import { Diagnostics } from "../../../../src/source/diagnostics.ts";
import { SourceMap } from "../../../../src/source/source-map.ts";

test("every use of a name leads to its declaration, even if it is folded away or in wrong code", () => {
  const source = `struct point { int x; };
    typedef struct point Point;
    enum { SCALE = 2 };
    int f(Point *p) {
      again: p->x += SCALE * 3 + undeclared;
      goto again;
    }`;
  const job = new Job();
  const sources = new SourceMap();
  const diagnostics = new Diagnostics(sources);
  const preprocessor = createPreprocessor(new Session(job, createNodeHost()), "c", diagnostics);
  const tokens = preprocess(preprocessor, "main.c", new TextEncoder().encode(source));
  const options = { target: job.effectiveTarget, dialect: job.dialect, recordsReferences: true };
  const unit = parse(tokens, diagnostics, options);

  const lineOf = (position) => sources.locate(position).line;
  const uses = unit.references
    .filter(({ position, target }) => position !== target.position)
    .map(
      ({ position, target }) => `${target.name} ${lineOf(position)} -> ${lineOf(target.position)}`,
    );
  expect(uses).toEqual([
    "point 2 -> 1",
    "Point 4 -> 2",
    "p 5 -> 4",
    "x 5 -> 1",
    "SCALE 5 -> 3",
    "again 6 -> 5",
  ]);
  expect(unit.declarations.map(({ name }) => name)).toEqual(["Point", "SCALE", "f"]);
  expect(diagnostics.errorCount).toBe(1);
});
