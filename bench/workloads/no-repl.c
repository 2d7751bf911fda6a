/* Stands in for the bytecode of QuickJS's interactive mode, which running scripts does not need. */
const unsigned char qjsc_repl[1];
const unsigned qjsc_repl_size;
