/** Hints that go with an error about a name: a likely misspelling, or a forgotten header. */
import { suggestName } from "../../../source/spelling.ts";
import { findLibraryFunction } from "../library-functions.ts";
import { type Declaration, DeclarationKind, Declared } from "../tree/declarations.ts";
import { type Type, TypeKind } from "../types/type.ts";
import type { Checker } from "./checker.ts";

/** Each search looks at every visible name, and so many messages have some other cause. */
const MOST_SUGGESTIONS = 50;

/** The common names of each header, besides the functions that the compiler knows. */
const HEADERS: Readonly<Record<string, string>> = {
  "stddef.h": "NULL|size_t|ptrdiff_t|wchar_t|offsetof",
  "stdbool.h": "bool|true|false",
  "stdint.h": "u?int(8|16|32|64|ptr|max)_t|U?INT(8|16|32|64)_M(IN|AX)|SIZE_MAX",
  "inttypes.h": "(PRI|SCN)[diuoxX](8|16|32|64|PTR|MAX)",
  "stdio.h":
    "FILE|EOF|std(in|out|err)|SEEK_(SET|CUR|END)|f(open|close|read|gets|getc|flush|seek|tell|eof|error)|" +
    "getchar|getline|perror",
  "stdlib.h":
    "EXIT_(SUCCESS|FAILURE)|RAND_MAX|s?rand|ato[ifl]|strto(u?ll?|[df])|qsort|bsearch|getenv|system",
  "string.h": "strerror|strtok",
  "stdarg.h": "va_(list|start|arg|end|copy)",
  "limits.h": "CHAR_BIT|PATH_MAX|U?(CHAR|SHRT|INT|L?LONG)_M(IN|AX)",
  "float.h": "(FLT|L?DBL)_(MIN|MAX|EPSILON)",
  "math.h": "M_PI|M_E|INFINITY|NAN|HUGE_VAL|isnan|isinf",
  "errno.h": "errno|E(INVAL|NOMEM|NOENT|RANGE|INTR|AGAIN)",
  "assert.h": "assert",
  "time.h": "time_t|clock_t|time|clock|clock_gettime|CLOCKS_PER_SEC|struct (tm|timespec)",
  "signal.h": "signal|SIG(INT|TERM|KILL|SEGV|PIPE)|sig_atomic_t|struct sigaction",
  "unistd.h": "u?sleep|read|write|close|pipe|getpid|getopt|STD(IN|OUT|ERR)_FILENO",
  "fcntl.h": "open|O_(RDONLY|WRONLY|RDWR|CREAT)",
  "pthread.h": "pthread_(t|create|join|mutex_(t|init|lock|unlock))",
  "sys/types.h": "ssize_t|off_t|pid_t",
  "sys/stat.h": "mkdir|struct stat",
  "sys/time.h": "gettimeofday|struct timeval",
  "netinet/in.h": "hton[sl]|ntoh[sl]|struct sockaddr_in6?",
};

const KEYWORDS =
  "char short int long float double void unsigned signed const static struct typedef " +
  "return while switch break continue sizeof else";

/** What a name that means nothing was used as. */
export type Role = "type" | "value" | "function";

function headerOf(name: string): string | undefined {
  const listed = Object.keys(HEADERS).find((header) =>
    new RegExp(`^(${HEADERS[header]})$`).test(name),
  );
  return listed ?? findLibraryFunction(name)?.header;
}

function isSearchWanted({ diagnostics }: Checker): boolean {
  return diagnostics.muting === 0 && diagnostics.reported.length <= MOST_SUGGESTIONS;
}

function fits({ kind, type }: Declaration, role: Role): boolean {
  if (type.kind === TypeKind.Error || (kind === DeclarationKind.Typedef) !== (role === "type"))
    return false;
  const called = type.kind === TypeKind.Pointer ? type.base : type;
  return role !== "function" || called.kind === TypeKind.Function;
}

export function suggestVisibleName(checker: Checker, name: string, role: Role): string {
  if (!isSearchWanted(checker) || headerOf(name) !== undefined) return "";
  const declared = checker.ordinary.open
    .map(({ value }) => value)
    .filter((each) => fits(each, role));
  const candidates = [
    ...declared
      .filter((each) => !isGuessed(each))
      .map((each) => each.name)
      .reverse(),
    ...KEYWORDS.split(" "),
    ...checker.tokens.macros().map((macro) => checker.names.text(macro.name)),
  ];
  // The system's own names begin with an underscore.
  return suggestName(
    name,
    candidates.filter((each) => each[0] !== "_" || name[0] === "_"),
  );
}

/** A function that was called without a declaration may be misspelt itself. */
function isGuessed(declaration: Declaration): boolean {
  return (
    declaration.kind === DeclarationKind.Global && declaration.declared === Declared.Implicitly
  );
}

/** The end of a message about a struct, union or enumeration that has no definition. */
export function suggestDefinition(checker: Checker, { tag }: Type): string {
  if (tag === null || !isSearchWanted(checker)) return "";
  const header = headerOf(`${tag.keyword} ${tag.name}`);
  if (header !== undefined) return `; is <${header}> included?`;
  const defined = checker.tags.open.flatMap(({ value }) =>
    value.tag?.isComplete === true && value.tag.keyword === tag.keyword ? [value.tag.name] : [],
  );
  return suggestName(tag.name, defined);
}

/** Adds a note to the last message if a standard header declares `name`. */
export function suggestHeader(checker: Checker, name: string, position: number): void {
  const header = headerOf(name);
  if (header === undefined || header === "") return;
  checker.diagnostics.note(position, `'${name}' is declared in <${header}>; is it included?`);
}
