/**
 * What the C library's functions do through their pointers. The library itself is not checked: its
 * callers run a few steps of the runtime around each call. Most of a contract follows from the
 * prototype, so the table holds only what that cannot say, such as which argument is a length.
 *
 * A contract is a list of steps from runtime/checked/memory, of which those after a `;` follow the
 * call. An operand is a product of numbers, arguments (`$0`) and the result (`r`); `...` stands for
 * the variable arguments, and `&2` for an argument as it is.
 */
import type { LibraryFunction } from "./checks.ts";

const CONTRACTS: readonly (readonly [names: string, contract: string])[] = [
  ["free realloc reallocarray free_sized free_aligned_sized malloc_usable_size", "ignores($0)"],
  ["munmap mremap madvise mprotect msync mlock munlock", "ignores($0)"],
  ["select pselect", "entrusts($1) entrusts($2) entrusts($3)"],

  ["memcpy mempcpy", "copies($0,$1,$2)"],
  ["memmove", "moves($0,$1,$2)"],
  ["bcopy", "moves($1,$0,$2)"],
  ["wmemcpy wmemmove", "moves($0,$1,$2*4)"],
  ["memset memset_explicit", "fills($0,$2)"],
  ["wmemset", "fills($0,$2*4)"],
  ["bzero explicit_bzero", "fills($0,$1)"],
  ["memcmp bcmp", "compares($0,$1,$2)"],
  ["memchr", "; searched($0,r,$2)"],
  ["memrchr", "holds($0,$2)"],
  ["memmem", "holds($0,$1) reads($2,$3)"],

  ["strlen strrchr strdup puts fputs fputs_unlocked", "text($0,-1)"],
  ["strnlen strndup", "text($0,$1)"],
  ["strcpy stpcpy", "copies_text($0,$1)"],
  ["strncpy stpncpy", "text($1,$2) fills($0,$2)"],
  ["strcat", "appends($0,$1,-1)"],
  ["strncat", "appends($0,$1,$2)"],
  ["strlcpy strxfrm", "text($1,-1); printed($0,r,$2)"],
  ["strlcat", "text($1,-1) text($0,$2); printed($0,r,$2)"],
  ["strcmp strcoll strcasecmp", "compares_text($0,$1,-1)"],
  ["strncmp strncasecmp", "compares_text($0,$1,$2)"],
  ["strchr strchrnul index strpbrk strstr strcasestr", "holds($0,1); searched_text($0,r)"],
  ["strspn strcspn", "holds($0,1); spanned($0,r)"],
  ["strtok strtok_r", "points($0,1); optional_text(r)"],
  ["atoi atol atoll atof strtol strtoll strtoul strtoull strtoimax strtoumax", "number($0)"],
  ["strtod strtof strtold", "number($0)"],
  ["strptime", "holds($0,1)"],
  ["wcslen wcsdup", "wide_text($0)"],
  ["wcscpy wcpcpy", "copies_wide_text($0,$1)"],
  ["wcsncpy wcpncpy", "fills($0,$2*4)"],

  ["printf", "prints($0,...)"],
  ["fprintf dprintf syslog asprintf", "prints($1,...)"],
  ["sprintf", "holds($0,1) prints($1,...); printed($0,r,-1)"],
  ["snprintf", "prints($2,...); printed($0,r,$1)"],
  ["vprintf", "prints_list($0,&1)"],
  ["vfprintf vdprintf vsyslog vasprintf", "prints_list($1,&2)"],
  ["vsprintf", "holds($0,1) prints_list($1,&2); printed($0,r,-1)"],
  ["vsnprintf", "prints_list($2,&3); printed($0,r,$1)"],
  ["scanf", "text($0,-1); scanned(r,$0,...)"],
  ["fscanf sscanf", "text($1,-1); scanned(r,$1,...)"],
  ["vscanf", "scans_list($0,&1)"],
  ["vfscanf vsscanf", "scans_list($1,&2)"],

  ["fread fread_unlocked", "takes($0,$1*$2); writes($0,r*$1)"],
  ["fwrite fwrite_unlocked", "holds($0,$1*$2)"],
  ["fgets fgets_unlocked", "takes($0,$1); wrote_text(r)"],
  ["getline getdelim", "entrusts_held($0)"],
  ["iconv", "entrusts_held($3)"],
  ["read pread pread64 recv recvfrom readlink", "takes($1,$2); received($1,r,$2)"],
  ["readlinkat", "takes($2,$3); received($2,r,$3)"],
  ["getrandom", "takes($0,$1); writes($0,r)"],
  ["write pwrite pwrite64 send sendto", "holds($1,$2)"],
  ["readv preadv", "vectors($1,$2,1)"],
  ["writev pwritev", "vectors($1,$2,0)"],
  ["recvmsg", "message($1,1)"],
  ["sendmsg", "message($1,0)"],
  ["getentropy gethostname getlogin_r strftime", "fills($0,$1)"],
  ["getcwd", "points($0,$1) entrusts($0)"],
  ["strerror_r ttyname_r", "fills($1,$2)"],
  ["inet_ntop", "takes($2,$3); wrote_text(r)"],
  ["pipe pipe2", "fills($0,8)"],
  ["poll ppoll", "fills($0,$1*8)"],
  ["qsort qsort_r", "fills($0,$1*$2)"],
  ["bsearch", "ignores($0) holds($1,$2*$3)"],
  ["pthread_setspecific", "ignores($1)"],
  ["pthread_create", "ignores($3)"],
  ["makecontext swapcontext setcontext", "switches_stacks()"],
];

/** Their blocks start uninitialised. */
const ALLOCATORS = /^(malloc|realloc(array)?|aligned_alloc|(posix_)?memalign|p?valloc)$/;

export interface Step {
  readonly routine: string;
  /** Each is a list of factors. */
  readonly operands: readonly (readonly string[])[];
}

export interface Contract {
  readonly name: string;
  readonly before: readonly Step[];
  readonly after: readonly Step[];
  /** A call with fewer arguments is not one that the contract describes. */
  readonly argumentCount: number;
  readonly allocates: boolean;
}

export function contractOf({ name, parameters }: LibraryFunction): Contract {
  const text = CONTRACTS.find(([names]) => ` ${names} `.includes(` ${name} `))?.[1] ?? "";
  const mentioned = Array.from(text.matchAll(/[$&](\d)/g), (match) => Number(match[1]));
  const implied = parameters.flatMap((use, index) => {
    if (use === null || mentioned.includes(index)) return [];
    if (use.isText) return `optional_text($${index})`;
    const steps = use.size > 0 ? [`points($${index},${use.size})`] : [];
    return use.mayWrite ? [...steps, `entrusts($${index})`] : steps;
  });
  const [before, after = ""] = text.split(";");
  return {
    name,
    before: parseSteps(`${implied.join(" ")} ${before}`),
    after: parseSteps(after),
    argumentCount: Math.max(parameters.length, ...mentioned.map((index) => index + 1)),
    allocates: ALLOCATORS.test(name),
  };
}

function parseSteps(text: string): Step[] {
  return Array.from(text.matchAll(/(\w+)\((.*?)\)/g), ([, routine, list]) => ({
    routine,
    operands: list === "" ? [] : list.split(",").map((operand) => operand.split("*")),
  })).filter(({ routine }) => routine !== "ignores");
}
