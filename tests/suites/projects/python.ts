// CPython, with the tests of the interpreter and of its modules that are written in C. Those of
// network code are left out, since some look up outside names.

import { words } from "../../../bench/execute.ts";
import { type Project, partsNamed } from "./project.ts";

const LANGUAGE = `
  ast asyncgen augassign baseexception binop bool builtin call capi class cmd_line code compare
  compile contains context coroutines decorators descr dictcomps dis dynamic embed enumerate eof
  except_star exception_group exceptions extcall finalization format frame frozen fstring funcattrs gc
  generators genericalias genexps getpath global grammar import index isinstance iter keywordonlyarg
  listcomps marshal metaclass module named_expressions opcache opcodes patma peepholer
  positional_only_arg pow property raise richcmp scope source_encoding string_literals subclassinit
  super symtable syntax sys sys_setprofile sys_settrace traceback type_cache type_comments types
  unpack_ex unparse weakref with yield_from`;

const TYPES = `
  array buffer bytes complex deque dict dictviews float hash int list long memoryview numeric_tower
  ordered_dict range set slice sort strtod structseq tuple unicode`;

const MODULES = `
  _locale _opcode _xxsubinterpreters abc atexit audioop binascii bisect bufio bz2 cmath codeccallbacks
  codecencodings_cn codecencodings_hk codecencodings_iso2022 codecencodings_jp codecencodings_kr
  codecencodings_tw codecs collections cprofile crypt csv ctypes datetime decimal errno faulthandler
  fcntl file fileio fork1 fractions functools grp gzip hashlib heapq hmac io itertools json locale lzma
  math memoryio mmap multibytecodec operator os pickle picklebuffer poll posix pty pwd pyexpat queue
  random re readline resource select signal sqlite3 stable_abi_ctypes stat statistics struct thread
  threading threading_local time tracemalloc typing ucn unicodedata warnings xml_etree_c xxlimited zlib
  zoneinfo`;

/** Containers often set these, and they reach the interpreters that the tests start. */
const UNSET = "unset PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE";

export const python: Project = {
  input: "python",
  // Debian's patches make pyexpat need the system's expat and the interpreter's private headers.
  steps: ["./configure CC=cc --with-system-expat LIBEXPAT_CFLAGS=-DPy_BUILD_CORE_MODULE", "make"],
  parts: () =>
    partsNamed(
      [LANGUAGE, TYPES, MODULES].flatMap((names) => words(names)),
      (name) => `${UNSET}; ./python -E -m test --verbose --timeout 600 test_${name}`,
    ),
  passed: /\.\.\. ok$/,
  failed: /^(?:FAIL|ERROR): (\w+ \(.*)/,
};
