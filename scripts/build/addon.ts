/**
 * What `--addon` needs: Node's headers, and a form of the C library that can live in a process that
 * glibc or musl started. It leaves to that host whatever a process has only one of, and which both
 * offer with the same binary interface; it keeps the rest, where they differ from each other.
 */
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ADDON_IMPORTS, ADDON_LIBC, ADDON_START, addonFolder } from "../../src/driver/addon.ts";
import type { Target } from "../../src/ir/target.ts";
import type { ArchiveMember } from "../../src/object/archive.ts";
import { Binding } from "../../src/object/elf.ts";
import { SpecialSection } from "../../src/object/model.ts";
import { readObject } from "../../src/object/read.ts";
import { writeObject } from "../../src/object/write.ts";
import { ROOT } from "./bundle.ts";
import { allowOverrides } from "./overridable.ts";
import { compileFolder, install, libcFlags, partition } from "./runtime.ts";

const FROM_HOST = `malloc calloc realloc free aligned_alloc malloc_usable_size
  __errno_location __stack_chk_guard __tls_get_addr getauxval
  exit quick_exit __cxa_atexit fork daemon program_invocation_name program_invocation_short_name
  environ getenv secure_getenv setenv unsetenv putenv clearenv
  setuid setgid seteuid setegid setreuid setregid setresuid setresgid setgroups
  dlopen dlsym dlclose dlerror dladdr dl_iterate_phdr
  pthread_self pthread_equal pthread_join pthread_tryjoin_np pthread_timedjoin_np pthread_detach
  pthread_kill pthread_setcancelstate pthread_setcanceltype pthread_getcpuclockid
  pthread_key_create pthread_key_delete pthread_getspecific pthread_setspecific
  pthread_setname_np pthread_getname_np pthread_setaffinity_np pthread_getaffinity_np
  pthread_setschedparam pthread_getschedparam`.split(/\s+/);

/** Sources that take the process for their own. What of them is not the host's is missing. */
const LEFT_OUT = new RegExp(
  "^libc/(dynamic/|cpu/.*/(crt1|loader)\\.|start/(static|tls|auxiliary|errno|exit_handlers)\\.|" +
    "heap/(malloc|pages|classes)\\.|thread/(lifetime|keys)\\.|process/credentials|stdlib/environment)",
);

/** The same for single symbols, in sources that are otherwise kept. */
const GIVEN_UP = new Set([
  ...FROM_HOST,
  ...["__process", "__environ", "__progname", "pthread_atfork", "pthread_getattr_np"],
]);

export function addon(targets: readonly Target[]): void {
  copyHeaders();
  for (const target of targets.filter(({ system }) => system === "linux")) {
    const flags = libcFlags(target);
    const guestFlags = [...flags, "-DLIBC_IS_GUEST"];
    const kept = (path: string): boolean => !LEFT_OUT.test(path);
    const library = [
      ...compileFolder("libc", target, flags, (path) => kept(path) && !usesThreadRecord(path)),
      ...compileFolder("libc", target, guestFlags, (path) => kept(path) && usesThreadRecord(path)),
    ];
    const own = compileFolder("addon", target, [...guestFlags, "-fPIC"]);
    const [[start], rest] = partition(own, /^start\.o/);
    install(target, ADDON_START, start.contents);
    install(target, ADDON_LIBC, allowOverrides([...library.map(giveUpSymbols), ...rest]));
  }
}

function usesThreadRecord(path: string): boolean {
  return readFileSync(join(ROOT, "runtime", path), "utf8").includes('"internal/thread.h"');
}

/** Each has a section of its own, which the linker then finds unused. */
function giveUpSymbols({ name, contents }: ArchiveMember): ArchiveMember {
  const object = readObject(contents, name);
  for (const symbol of object.symbols) {
    if (symbol.binding === Binding.Local || !GIVEN_UP.has(symbol.name)) continue;
    Object.assign(symbol, { section: SpecialSection.Undefined, value: 0, size: 0 });
  }
  return { name, contents: writeObject(object) };
}

function copyHeaders(): void {
  const source = join(ROOT, "node_modules/node-api-headers");
  const folder = addonFolder(ROOT);
  for (const name of ["include", "LICENSE"])
    cpSync(join(source, name), join(folder, name), { recursive: true });
  const functions = readdirSync(join(source, "include")).flatMap(
    (name) =>
      readFileSync(join(source, "include", name), "utf8").match(
        /(?<=NAPI_CDECL\s+)(napi|node_api)_\w+/g,
      ) ?? [],
  );
  writeFileSync(join(folder, ADDON_IMPORTS), [...functions.sort(), ...FROM_HOST].join("\n"));
}
