// CPython and Redis. Their own build systems make the generated sources, once and with gcc; each
// compiler is then given the same list of files, as for any other program.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { requireInput } from "../scripts/inputs/catalogue.ts";
import { cachedFolder } from "./cache.ts";
import { mustExecute, words } from "./execute.ts";
import { allSources, own, type Program, sources } from "./programs.ts";

const LIST_FILE = "objects.txt";

/** Gives a prepared copy of an input, and the sources of the objects in a make variable. */
async function prepared(
  input: string,
  script: string,
  part: string,
  variable: string,
): Promise<[folder: string, files: string[]]> {
  const root = await cachedFolder(input, [script, variable], async (partial) => {
    cpSync(requireInput(input), partial, { recursive: true, preserveTimestamps: true });
    const cwd = join(partial, part);
    await mustExecute(["sh", "-ec", script], { cwd });
    const show = ["make", "-s", `--eval=show: ; @echo $(${variable})`, "show"];
    const { stdout } = await mustExecute(show, { cwd });
    writeFileSync(join(partial, LIST_FILE), stdout);
  });
  const objects = words(readFileSync(join(root, LIST_FILE), "utf8"));
  return [root, objects.map((object) => join(root, part, object.replace(/\.o$/, ".c")))];
}

const strings = (macros: Record<string, string>): string[] =>
  Object.entries(macros).map(([name, text]) => `-D${name}="${text}"`);

export async function python(): Promise<Program> {
  const script = `./configure CC=gcc OPT=-O0 --without-ensurepip; make -j2 python
    mkdir lib; ln -s ../Lib lib/python3.11; mkdir Lib/lib-dynload`;
  const [folder, library] = await prepared("python", script, ".", "LIBRARY_OBJS");
  return {
    name: "python",
    flags: [
      ...words("-std=c11 -fwrapv -DNDEBUG -DPy_BUILD_CORE -fvisibility=hidden"),
      ...words(". Include Include/internal Modules/_io").map((part) => `-I${join(folder, part)}`),
      ...strings({ PREFIX: folder, EXEC_PREFIX: folder, VERSION: "3.11", PLATLIBDIR: "lib" }),
      ...strings({ PLATFORM: "linux", SOABI: "cpython", ABIFLAGS: "", VPATH: "" }),
    ],
    library,
    mains: { python: join(folder, "Programs/python.c") },
    linkFlags: ["-lm", "-ldl", "-lpthread"],
    workloads: ["objects", "text", "numbers"].map((name) => ({
      name,
      executable: "python",
      args: ["-I", "-S", "-B", own("interpreter.py"), name],
    })),
  };
}

export async function redis(): Promise<Program> {
  const [folder, server] = await prepared("redis", "./mkreleasehdr.sh", "src", "REDIS_SERVER_OBJ");
  const part = (name: string): string => join(folder, "deps", name);
  const lua = allSources(part("lua/src")).filter((file) => !/\/(lua|luac|print)\.c$/.test(file));
  return {
    name: "redis",
    flags: [
      ...words("-std=gnu11 -DREDIS_STATIC= -DENABLE_CJSON_GLOBAL -DLUA_USE_MKSTEMP"),
      // A Debian patch asks if `USE_SYSTEM_JEMALLOC == yes`, which holds while neither is defined.
      ...["-DUSE_SYSTEM_JEMALLOC=1", "-Dmain=redis_main"],
      ...words("hiredis lua/src hdr_histogram").map((name) => `-I${part(name)}`),
      ...strings({ HDR_MALLOC_INCLUDE: "hdr_redis_malloc.h" }),
    ],
    library: [...server, ...lua, ...allSources(part("hdr_histogram"))],
    mains: { driver: own("redis.c") },
    linkFlags: [
      ...sources(part("hiredis"), "alloc async hiredis net read sds"),
      "-lm",
      "-lpthread",
    ],
    workloads: ["strings", "sorted", "lists"].map((name) => ({
      name,
      executable: "driver",
      args: [name],
    })),
  };
}
