// Pointers to nested functions. A trampoline loads a static chain and jumps to the function.
//
// No memory is ever both writable and executable, and the stack need not be executable: a block of
// identical stubs is followed by a block of records, and each stub reads the record at its offset.
// A chain is an address in a stack, and so comes round again. Each pair of a function and a chain
// therefore keeps its trampoline for good, and nothing has to be freed, even after `longjmp`. The
// pairs form a hash trie without locks, so threads and signal handlers may add to it at any time.
#include "support.h"

#ifdef __linux__
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// A block is a whole number of pages of any size.
enum { BLOCK_SIZE = 1 << 16, STUB_SIZE = 64, BRANCH_BITS = 2 };

struct record {
  _Alignas(STUB_SIZE) void *chain;
  void *function;
  struct record *branches[1 << BRANCH_BITS];
  struct record *next_spare;
};

static struct record *root, *spare;

#ifdef __x86_64__
// mov BLOCK_SIZE-7(%rip), %r10; jmp *BLOCK_SIZE-5(%rip)
static const uint8_t STUB[] = {0x4c, 0x8b, 0x15, 0xf9, 0xff, 0, 0, 0xff, 0x25, 0xfb, 0xff, 0, 0};
#elif defined __aarch64__
// ldr x15, .+BLOCK_SIZE; ldr x16, .+BLOCK_SIZE+4; br x16
static const uint32_t STUB[] = {0x5808000f, 0x58080030, 0xd61f0200};
#else
// auipc t1, BLOCK_SIZE>>12; ld t2, 0(t1); ld t1, 8(t1); jr t1
static const uint32_t STUB[] = {0x00010317, 0x00033383, 0x00833303, 0x00030067};
#endif

static _Noreturn void fail(void) {
  static const char MESSAGE[] = "no executable memory for a pointer to a nested function\n";
  write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
  abort();
}

static bool replace(struct record **place, struct record **expected, struct record *record) {
  return __atomic_compare_exchange_n(place, expected, record, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE);
}

static void add_spares(void) {
  char *stubs =
      mmap(NULL, 2 * BLOCK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stubs == MAP_FAILED) fail();
  struct record *records = (struct record *)(stubs + BLOCK_SIZE), *none = NULL;
  for (int index = 0; index < BLOCK_SIZE / STUB_SIZE; index++) {
    __builtin_memcpy(stubs + index * STUB_SIZE, STUB, sizeof STUB);
    if (index > 0) records[index - 1].next_spare = &records[index];
  }
  __builtin___clear_cache(stubs, stubs + BLOCK_SIZE);
  if (mprotect(stubs, BLOCK_SIZE, PROT_READ | PROT_EXEC) != 0) fail();
  if (!replace(&spare, &none, records)) munmap(stubs, 2 * BLOCK_SIZE);
}

static struct record *take_spare(void) {
  for (;;) {
    struct record *record = __atomic_load_n(&spare, __ATOMIC_ACQUIRE);
    if (!record)
      add_spares();
    else if (replace(&spare, &record, record->next_spare))
      return record;
  }
}

ROUTINE void *__quern_trampoline(void *function, void *chain) {
  uint64_t hash = ((uintptr_t)function * 31 + (uintptr_t)chain) * 0x9e3779b97f4a7c15;
  struct record *fresh = NULL;
  for (struct record **place = &root;; hash <<= BRANCH_BITS) {
    struct record *record = __atomic_load_n(place, __ATOMIC_ACQUIRE);
    if (!record) {
      if (!fresh) fresh = take_spare();
      fresh->chain = chain;
      fresh->function = function;
      if (replace(place, &record, fresh)) record = fresh;
    }
    if (record->chain == chain && record->function == function) return (char *)record - BLOCK_SIZE;
    place = &record->branches[hash >> (64 - BRANCH_BITS)];
  }
}
#endif
