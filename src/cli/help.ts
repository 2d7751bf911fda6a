export const MAIN_HELP = `Usage: quern COMMAND [ARGUMENTS]

  build FILE... [-o OUT]     Build an optimised executable from C, TypeScript or JavaScript
  run FILE... [-- ARGS]      Build a program and run it
  repl [--lang c]            Try TypeScript or C, a line at a time
  check FILE...              Find leaks, use after free, null dereferences and type errors
  lsp                        A language server for C, which an editor starts
  explore [FILE...]          See each stage of the compiler, in a browser
  cc                         A C compiler that takes gcc's flags
  as, ld, ar, ranlib,        The binary tools, which take GNU's flags
  nm, strip, objdump
  load PROGRAM [ARGS]        Run a program through Quern's own loader

'quern COMMAND --help' describes a command, and 'quern --version' prints the version.
`;

const COMMON_OPTIONS = `  -O0, -O1, -O2, -Os      How much to optimise
  -g                      Write debugging information
  -I FOLDER               Search FOLDER for headers
  -D NAME[=VALUE], -U NAME  Define or undefine a macro
  -l NAME, -L FOLDER      Link a library; search FOLDER for libraries
  -std=STANDARD           c89, c99, c11, c17, c23, or a gnu form (default gnu17)
  -Wall, -Werror, -w      More warnings; warnings as errors; none
  --libc bundled|system   Which C library to use
  --memory gc|rc          Free a script's memory by tracing (the default) or by counts
  --target TARGET         x86_64-linux, aarch64-linux, riscv64-linux, wasm32-wasi or bytecode
  --embed GLOB            Build these files into a script, for it to read
  --open-world            Assume nothing of a script that evaluated code could change
  --write-profile FILE    Make the program add a profile of each run to FILE
  --profile FILE          Optimise for the runs in FILE
  --checked               Stop C at its first fault of memory or arithmetic
  --threads COUNT         The most threads to compile on
  --no-cache              Neither use nor add to the cache of compiled scripts

Looking inside:
  --emit STAGE            Print tokens, ast, lowered, ir or asm instead of building
  --dump-pass NAMES       Print each function after these passes, or after all
  --disable-pass NAMES    Leave out these passes
  --time-passes           Print the time of each stage and pass
  --verify                Check the IR after every pass, and the register allocation
`;

export const BUILD_HELP = `Usage: quern build FILE... [OPTIONS]

Builds an executable, at -O2 unless told otherwise. It takes every flag of 'quern cc'.

  -o OUT                  The output (default: the first file's name without its extension)
  -x script|module        The files that follow are global scripts, or modules
  --typecheck             Run the project's tsc first, and write nothing if it finds an error
  --library               For wasm32-wasi: write OUT.js, OUT.wasm and OUT.d.ts for JavaScript
  --addon                 For Linux: write a Node-API add-on, OUT.node, for glibc and musl alike
${COMMON_OPTIONS}`;

export const RUN_HELP = `Usage: quern run FILE... [OPTIONS] [-- ARGUMENTS]

Builds a program as 'quern build' does, runs it, and exits with its status. FILE may also be
bytecode or a WebAssembly module. A program for another CPU runs under qemu, if that is installed.

  --vm                    Run it in the VM, as is usual where this machine is no target
  --max-tier TIER         interpreter, baseline or optimizing
  --baseline-threshold N, --optimizing-threshold N
                          The call that compiles a function for that tier (1000 and 10000)
  --no-osr                Leave a running loop in its tier
  --trace-tiers           Print each compilation and deoptimisation

In the VM, and for WebAssembly:
  --dir FOLDER            Let the program use FOLDER, as well as the current one
  --max-memory SIZE       End it when its data and heap pass SIZE, such as 64M
  --timeout SECONDS       End it after this long

${COMMON_OPTIONS}`;

export const REPL_HELP = `Usage: quern repl [--lang ts|c] [OPTIONS]

Runs each entry as it is typed or piped in, in the VM, and prints its value. A function that is
entered again replaces the old one for all its callers.

  --lang ts|c             TypeScript, which is the default and takes JavaScript too, or C
  --dir FOLDER            Let the code use FOLDER, as well as the current one
  -I FOLDER, -D NAME[=VALUE], -std=STANDARD   For C, as in 'quern build'
  --max-tier, --trace-tiers, --max-memory     As in 'quern run'
`;

export const CHECK_HELP = `Usage: quern check [FILE...] [OPTIONS]

Reports faults without building anything, and exits with 1 if it finds any. With no file, it checks
those that compile_commands.json lists. It takes the flags of 'quern cc', such as -I, -D and -Wall.

  --format text|json|sarif  How to print the findings (default: text)
  -o OUT                  Write them to OUT, not to standard output
  --explain               Say why functions of a script stay generic
  -p PATH                 compile_commands.json, or its folder (default: . or build)

A comment that starts with quern-ignore silences the findings of its line, or of the next.
`;

export const LSP_HELP = `Usage: quern lsp [OPTIONS]

Serves the Language Server Protocol for C on standard input and output. Each file's flags come from
the nearest compile_commands.json; flags of 'quern cc' given here apply to every file.
`;

export const EXPLORE_HELP = `Usage: quern explore [FILE...] [OPTIONS]

Serves the explorer on this machine alone, and prints its address. The page opens with copies of
these files, so name headers and imported modules too. It never changes the files themselves.

  --flags FLAGS           The flags of 'quern run' that the page starts with (default: -Wall)
  --port PORT             The port to listen on (default: any that is free)
  --write FOLDER          Write the site into FOLDER, for any static host, instead of serving it
`;

export const CC_HELP = `Usage: quern cc [OPTIONS] FILE...

Compiles and links as gcc does, at -O0 unless told otherwise. An unknown flag is refused.

  -o OUT                  The output (default: a.out)
  -E, -S, -c              Stop after preprocessing, compiling or assembling
  -M, -MM, -MD, -MMD      Write a makefile rule that lists the headers
  -shared, -static, -fPIC   Make a library; link statically; compile for a library
  -Wl,OPTIONS             Pass options to the linker
${COMMON_OPTIONS}`;
