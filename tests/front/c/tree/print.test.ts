import { expect, test } from "vitest";
import { treeOf } from "../checked.ts";

test("the tree shows every conversion, with constants folded", () => {
  const source = `double scale(char *text, float by) {
    struct { int count, flag : 1; } s = { .flag = -1 };
    if (text[2 * 3]) s.count += by;
    return s.count;
  }`;
  expect(treeOf(source)).toMatchInlineSnapshot(`
    "Define double scale(char *, float)
      Parameter char *text
      Parameter float by
      Block
        Declare struct (unnamed) s zeroed at [4.0:1]
          Integer -1: int
        If
          Dereference: char
            PointerAdd: char *
              Local text: char *
              Integer 6: long
          Expression
            Update Add in float: int
              Member count: int
                Local s: struct (unnamed)
              Local by: float
        Return
          Convert: double
            Member count: int
              Local s: struct (unnamed)
    "
  `);
});
