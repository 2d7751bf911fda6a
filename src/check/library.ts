/**
 * What the C library does with the pointers and descriptors that it is given. A function that is
 * not listed here may keep them, as any other unknown function may.
 */
import { BUILTIN_PREFIX } from "../front/c/builtins.ts";

export enum Role {
  /** Uses its arguments during the call, and no longer. */
  Borrows,
  /** Likewise, and its result is null or points at memory of the library's. */
  LooksUp,
  /** Likewise, and its result is its first argument. */
  ReturnsFirst,
  /** Likewise, and its result is null or points into its first argument. */
  Finds,
  /** Its result is a new resource, or stands for failure. */
  Acquires,
  /** Likewise, unless the argument at `buffer` is not null. */
  AcquiresUnlessGiven,
  /** Stores new resources through the argument at `buffer`, unless its result says that it failed. */
  AcquiresThrough,
  /** Likewise, but only if a null pointer is there, and whatever its result. */
  Supplies,
  /** Acquires, and takes over the descriptor that is its first argument. */
  Adopts,
  Releases,
  Resizes,
}

export interface LibraryFunction {
  readonly role: Role;
  /** The function that releases the kind of resource that it deals in, or "". */
  readonly releaser: string;
  /** The arguments that must not be null, as a bit each, whatever its declaration says. */
  readonly nonNull: number;
  readonly buffer: number;
}

/** The releaser of descriptors, which are negative on failure where other resources are null. */
export const CLOSE = "close";
export const FREE = "free";

type Row = readonly [role: Role, releaser: string, nonNull: number, names: string, buffer?: number];

const ROWS: readonly Row[] = [
  [Role.Acquires, FREE, 0, "malloc calloc aligned_alloc memalign valloc get_current_dir_name"],
  [Role.Acquires, FREE, 0b1, "strdup strndup wcsdup canonicalize_file_name"],
  [Role.AcquiresUnlessGiven, FREE, 0, "getcwd", 0],
  [Role.AcquiresUnlessGiven, FREE, 0b1, "realpath", 1],
  [Role.AcquiresThrough, FREE, 0b1, "asprintf vasprintf posix_memalign", 0],
  [Role.Supplies, FREE, 0b11, "getline getdelim", 0],
  [Role.Resizes, FREE, 0, "realloc reallocarray"],
  [Role.Releases, FREE, 0, "free free_sized free_aligned_sized"],

  [Role.Acquires, "fclose", 0, "fopen fopen64 tmpfile tmpfile64"],
  [Role.Adopts, "fclose", 0, "fdopen"],
  [Role.Releases, "fclose", 0b1, "fclose"],
  [Role.Acquires, "pclose", 0, "popen"],
  [Role.Releases, "pclose", 0b1, "pclose"],
  [Role.Acquires, "closedir", 0, "opendir"],
  [Role.Adopts, "closedir", 0, "fdopendir"],
  [Role.Releases, "closedir", 0b1, "closedir"],

  [
    Role.Acquires,
    CLOSE,
    0,
    `open open64 openat openat64 creat creat64 dup socket accept accept4 mkstemp mkstemp64 mkstemps
    mkostemp epoll_create epoll_create1 eventfd timerfd_create inotify_init inotify_init1
    memfd_create shm_open`,
  ],
  [Role.AcquiresThrough, CLOSE, 0b1, "pipe pipe2", 0],
  [Role.AcquiresThrough, CLOSE, 0b1000, "socketpair", 3],
  [Role.Releases, CLOSE, 0, "close"],

  [Role.LooksUp, "", 0b1, "getenv readdir readdir64"],
  [Role.ReturnsFirst, "", 0b11, "strcpy strcat strncpy strncat wcscpy wcscat wcsncpy"],
  [Role.ReturnsFirst, "", 0b11, "memcpy memmove wmemcpy wmemmove"],
  [Role.ReturnsFirst, "", 0b1, "memset wmemset"],
  [Role.Finds, "", 0b1, "strchr strrchr strchrnul memchr memrchr wcschr wcsrchr mkdtemp"],
  [Role.Finds, "", 0b11, "strstr strcasestr strpbrk stpcpy stpncpy mempcpy memccpy wcsstr"],
  [Role.Finds, "", 0b101, "fgets memmem"],
  [
    Role.Borrows,
    "",
    0b1,
    `strlen strnlen wcslen atoi atol atoll atof strtol strtoul strtoll strtoull strtod strtof
    strtold strtoimax strtoumax puts printf vprintf bzero explicit_bzero fgetc getc feof
    ferror clearerr fileno fseek fseeko fseeko64 ftell ftello ftello64 rewind getc_unlocked
    flockfile funlockfile fgetpos fsetpos rewinddir dirfd scanf`,
  ],
  [
    Role.Borrows,
    "",
    0b11,
    `strcmp strncmp strcasecmp strncasecmp strcoll strspn strcspn memcmp wcscmp wcsncmp fputs
    fprintf vfprintf sprintf vsprintf sscanf vsscanf fscanf vfscanf`,
  ],
  [Role.Borrows, "", 0b10, "fputc putc ungetc putc_unlocked"],
  [Role.Borrows, "", 0b1000, "fread fwrite fread_unlocked fwrite_unlocked"],
  [
    Role.Borrows,
    "",
    0,
    `snprintf vsnprintf dprintf strlcpy strlcat strxfrm strftime fflush perror putchar getchar
    strerror remove rename system mbstowcs wcstombs time mktime clock_gettime gettimeofday nanosleep
    sleep usleep read write pread pwrite pread64 pwrite64 readv writev lseek lseek64 fsync fdatasync
    ftruncate ftruncate64 fchmod fchown flock isatty fcntl fcntl64 ioctl dup2 dup3 stat stat64 lstat
    lstat64 fstat fstat64 access unlink rmdir mkdir chdir chmod chown link symlink readlink utime
    bind listen connect shutdown send recv sendto recvfrom setsockopt getsockopt getsockname
    getpeername tcgetattr tcsetattr setenv unsetenv rand srand abs tolower toupper
    __errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc`,
  ],
];

/** By name. */
export type Library = ReadonlyMap<string, LibraryFunction>;

/** `__builtin_free` is `free`. */
export function libraryName(name: string): string {
  return name.startsWith(BUILTIN_PREFIX) ? name.slice(BUILTIN_PREFIX.length) : name;
}

export function createLibrary(): Library {
  return new Map(
    ROWS.flatMap(([role, releaser, nonNull, names, buffer = -1]) =>
      names.split(/\s+/).map((name) => [name, { role, releaser, nonNull, buffer }] as const),
    ),
  );
}
