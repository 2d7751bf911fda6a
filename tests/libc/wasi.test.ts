import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/oracles.ts";
import { project } from "../support/quern.ts";

const RUN = ["run", "--target", "wasm32-wasi", "-fno-builtin"];

test("files, folders, memory, waiting and signals work on WASI", () => {
  const other = realpathSync(scratchFolder());
  const args = [...RUN, join(import.meta.dirname, "wasi.c"), "--dir", other, "--", other];
  const options = { input: "input", env: { ...process.env, GREETING: "héllo" } };
  expect(project().quern(args, options)).toEqual({ status: 3, stdout: "high bye", stderr: "" });
});

test.each([
  ["unistd.h", "fork()", "processes"],
  ["unistd.h", "setuid(0)", "users or groups"],
  ["unistd.h", "pipe(0)", "pipes"],
  ["sys/socket.h", "socket(0, 0, 0)", "sockets"],
  ["pthread.h", "pthread_create(0, 0, 0, 0)", "threads"],
  ["dlfcn.h", "dladdr(0, 0)", "shared libraries"],
])("<%s>'s %s is refused when the program is linked", (header, call, cause) => {
  const { quern } = project({ "a.c": `#include <${header}>\nint main(void) { return ${call}; }` });
  const { status, stderr } = quern([...RUN, "-D_GNU_SOURCE", "a.c"]);
  expect(status).toBe(1);
  expect(stderr).toContain(`'${call.split("(")[0]}' from a.c`);
  expect(stderr).toContain(`wasm32-wasi has no ${cause}`);
});

test("a program may define a function that WASI lacks, or leave a call of one unreached", () => {
  const { quern } = project({
    "a.c": `int pipe(int *ends) { return 4; } int fork(void);
      int unreached(void) { return fork(); }
      int main(void) { return pipe(0); }`,
  });
  expect(quern([...RUN, "a.c"])).toMatchObject({ status: 4, stderr: "" });
});

test("a signal's default action ends the program, and a double free aborts it", () => {
  const { quern } = project({
    "term.c": "#include <signal.h>\nint main(void) { raise(SIGTERM); }",
    "free.c": "#include <stdlib.h>\nint main(void) { void *p = malloc(9); free(p); free(p); }",
  });
  expect(quern([...RUN, "term.c"]).status).toBe(143);
  expect(quern([...RUN, "free.c"])).toMatchObject({
    status: 134,
    stderr: expect.stringContaining("double free"),
  });
});
