/** Compiles what ships as machine code, with the compiler that was just bundled. */
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, posix } from "node:path";
import { LACKING_FILE, runtimeFolder } from "../../src/driver/toolchain.ts";
import type * as Quern from "../../src/index.ts";
import type { Target } from "../../src/ir/target.ts";
import { type ArchiveMember, writeArchive } from "../../src/object/archive.ts";
import { ROOT } from "./bundle.ts";
import { dropWhatIsLacking } from "./lacking.ts";
import { allowOverrides } from "./overridable.ts";
import { COMPILER_DIGEST, digestOf, filesUnder, forgetOldResults, remembered } from "./remember.ts";

const RUNTIME_FLAGS = [
  "-fno-builtin",
  "-fno-stack-protector",
  "-fno-strict-aliasing",
  "-ffunction-sections",
  "-fdata-sections",
  `-ffile-prefix-map=${ROOT}/=`,
];

/** Sources, relative to `runtime/`, that only one system has a use for. */
const ONLY_FOR: Record<Target["system"], RegExp> = {
  linux:
    /^(support\/(unwind\/|dso-handle)|libc\/(dynamic\/|start\/(auxiliary|static|tls)|process\/(context|credentials|shell)))/,
  wasi: /^libc\/wasi\//,
};

/** Nearly every program holds these, and they run once or around a system call: size matters more. */
const COLD_SOURCE =
  /^libc\/(start\/|wasi\/|stdio\/stream\.c|thread\/(futex|cancel_point)\.c|string\/error_text\.c)/;

/** The routines that gcc keeps in libgcc, and the unwinder that a static glibc needs. */
export function support(targets: readonly Target[]): void {
  forgetOldResults();
  for (const target of targets) {
    const flags = ["-ffreestanding", "-fvisibility=hidden"];
    if (target.system === "linux") flags.push("-fPIC");
    // This changes no code, but lets a program whose other parts allow a shadow stack have one.
    if (target.cpu === "x86_64") flags.push("-fcf-protection=return");
    const members = compileFolder("support", target, flags);
    const [unwinder, rest] = partition(members, /^unwind-/);
    install(target, "libsupport.a", rest);
    if (unwinder.length > 0) install(target, "libunwind.a", unwinder);
  }
}

export function libc(targets: readonly Target[]): void {
  for (const target of targets) {
    let members = compileFolder("libc", target, libcFlags(target));
    if (target.system === "wasi") {
      const reduction = dropWhatIsLacking(members);
      install(target, LACKING_FILE, JSON.stringify(reduction.lacking));
      members = reduction.members;
    }
    const [startFiles, rest] = partition(allowOverrides(members), /-crt1/);
    for (const { name, contents } of startFiles)
      install(target, name.replace(/.*-crt1/, "crt1"), contents);
    install(target, "libc.a", rest);
  }
}

/** What `--checked` programs link with. Checks of arithmetic alone need no heap and no shadow. */
export function checked(targets: readonly Target[]): void {
  for (const target of targets) {
    const flags = [...libcFlags(target), "-fvisibility=hidden", "-fbuiltin"];
    const [memory, rest] = partition(compileFolder("checked", target, flags), /^memory-/);
    install(target, "libchecked.a", rest);
    install(target, "libchecked-memory.a", memory);
  }
}

/** The native program behind `quern load`. */
export function loader(targets: readonly Target[]): void {
  for (const target of targets.filter(({ system }) => system === "linux")) {
    install(target, "load", compile("load/load.c", target, [...libcFlags(target), "-s"]));
  }
}

export function libcFlags(target: Target): string[] {
  const folder = join(ROOT, "runtime/libc");
  const folders = ["-I", folder, "-I", join(folder, "cpu", target.cpu)];
  return ["-D_GNU_SOURCE", "-fno-math-errno", ...folders];
}

export function partition(members: readonly ArchiveMember[], pattern: RegExp): ArchiveMember[][] {
  return [true, false].map((matches) =>
    members.filter(({ name }) => pattern.test(name) === matches),
  );
}

function compile(source: string, target: Target, flags: readonly string[]): Uint8Array {
  const quern: typeof Quern = createRequire(import.meta.url)(join(ROOT, "dist/quern.cjs"));
  return quern.build({
    inputs: [join(ROOT, "runtime", source)],
    target: target.name,
    libc: "bundled",
    flags: [...RUNTIME_FLAGS, ...flags],
  }).output;
}

/** A file in `cpu/portable` serves every CPU whose own folder has none of that name. */
function sourcesFor(folder: string, target: Target): string[] {
  const all = filesUnder("runtime").filter(
    (path) => path.startsWith(`${folder}/`) && /\.[cS]$/.test(path),
  );
  const foreign = ONLY_FOR[target.system === "wasi" ? "linux" : "wasi"];
  const ownFolder = `libc/cpu/${target.cpu}/`;
  const stem = (path: string): string => posix.parse(path).name;
  const ownNames = all.filter((path) => path.startsWith(ownFolder)).map(stem);
  return all.filter((path) => {
    if (path.startsWith("libc/cpu/portable/")) return !ownNames.includes(stem(path));
    return path.startsWith("libc/cpu/") ? path.startsWith(ownFolder) : !foreign.test(path);
  });
}

/** A source is compiled again if it, any header, or the compiler has changed. */
export function compileFolder(
  folder: string,
  target: Target,
  flags: readonly string[],
  isWanted: (path: string) => boolean = () => true,
): ArchiveMember[] {
  const headers = filesUnder("runtime").filter((path) => path.endsWith(".h"));
  const shared = digestOf(
    [target.name, ...[...RUNTIME_FLAGS, ...flags].map((flag) => flag.replace(ROOT, ""))],
    [COMPILER_DIGEST, ...headers.map((path) => `runtime/${path}`)],
  );
  return sourcesFor(folder, target)
    .filter(isWanted)
    .map((path) => {
      const level = COLD_SOURCE.test(path) ? "-Os" : "-O2";
      return {
        name: path
          .slice(folder.length + 1)
          .replaceAll("/", "-")
          .replace(/\.[cS]$/, ".o"),
        contents: remembered(digestOf([shared, level], [`runtime/${path}`]), () =>
          compile(path, target, [...flags, level, "-c"]),
        ),
      };
    });
}

export function install(
  target: Target,
  name: string,
  contents: Uint8Array | string | ArchiveMember[],
): void {
  const folder = runtimeFolder(ROOT, target);
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, name),
    Array.isArray(contents) ? writeArchive(contents, name) : contents,
  );
}
