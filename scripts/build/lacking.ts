/**
 * Takes out of the libc whatever needs a system call that WASI lacks. A program that uses such a
 * function then fails to link under that function's own name, and the driver can say why.
 */
import type { ArchiveMember } from "../../src/object/archive.ts";
import { Binding } from "../../src/object/elf.ts";
import { type ObjectFile, type Section, SpecialSection } from "../../src/object/model.ts";
import { readObject } from "../../src/object/read.ts";
import { writeObject } from "../../src/object/write.ts";

const PRIMITIVE = /^__(system|cpu)_/;

/** What is missing, by the member that defines the function or the name of the function. */
const CAUSES: readonly [RegExp, string][] = [
  [/^network-/, "sockets"],
  [/^thread-/, "threads"],
  [/^process-(fork|execute|identity|system_v)/, "processes"],
  [/^process-accounts/, "users or groups"],
  [/^process-signal| u?alarm$|timer/, "asynchronous signals or timers"],
  [/ (pipe2?|mkfifo(at)?|splice)$/, "pipes"],
  [/ dup[23]?$/, "way to duplicate a descriptor"],
  [/^file-terminal/, "control of terminals"],
  [/^process-memory/, "control of memory protection or paging"],
];

/** The functions whose sources are only compiled for Linux. */
const NEVER_BUILT: Record<string, string> = {
  processes: "vfork",
  "shared libraries": "dladdr dlvsym dl_iterate_phdr",
  "users or groups":
    "setuid setgid seteuid setegid setreuid setregid setresuid setresgid setgroups",
  "way to switch stacks": "getcontext setcontext swapcontext makecontext",
  "Linux kernel": "syscall getauxval",
};

export interface Reduction {
  readonly members: ArchiveMember[];
  /** For each function that was taken out, what the target has none of. */
  readonly lacking: Record<string, string>;
}

/** For each section or global name, the sections and names that stand or fall with it. */
function findDependants(
  objects: readonly ObjectFile[],
): Map<Section | string, (Section | string)[]> {
  const dependants = new Map<Section | string, (Section | string)[]>();
  const note = (needed: Section | string, dependant: Section | string): void => {
    dependants.set(needed, [...(dependants.get(needed) ?? []), dependant]);
  };
  for (const { sections, symbols } of objects) {
    for (const { name, binding, section } of symbols) {
      if (binding !== Binding.Local && section > 0) note(sections[section], name);
    }
    for (const section of sections) {
      for (let index = 0; index < section.relocations.count; index++) {
        const symbol = symbols[section.relocations.symbol(index)];
        note(symbol.section > 0 ? sections[symbol.section] : symbol.name, section);
      }
    }
  }
  return dependants;
}

export function dropWhatIsLacking(members: readonly ArchiveMember[]): Reduction {
  const objects = members.map(({ name, contents }) => readObject(contents, name));
  const symbols = objects.flatMap((object) => object.symbols);
  const defined = new Set(
    symbols.filter(({ section }) => section !== SpecialSection.Undefined).map(({ name }) => name),
  );
  const broken = new Set<Section | string>(
    symbols.map(({ name }) => name).filter((name) => PRIMITIVE.test(name) && !defined.has(name)),
  );
  const lacking: Record<string, string> = {};
  for (const [cause, names] of Object.entries(NEVER_BUILT)) {
    for (const name of names.split(" ")) {
      lacking[name] = cause;
      broken.add(name);
    }
  }
  const dependants = findDependants(objects);
  for (const item of broken)
    for (const dependant of dependants.get(item) ?? []) broken.add(dependant);

  const reduced = objects.map((object, index) => {
    const member = members[index].name;
    for (const symbol of object.symbols) {
      if (symbol.binding === Binding.Local || !broken.has(object.sections[symbol.section]))
        continue;
      symbol.binding = Binding.Local;
      const cause = CAUSES.find(([pattern]) => pattern.test(`${member} ${symbol.name}`));
      lacking[symbol.name] = cause?.[1] ?? "system call for it";
    }
    return { name: member, contents: writeObject(object) };
  });
  return { members: reduced, lacking };
}
