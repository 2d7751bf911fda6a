/* Each scenario is run by name. It exits with 0, unless it is one that must abort. */
#define _GNU_SOURCE
#include "blocks.h"
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MEGABYTE = 1 << 20, SLOTS = 2000, THREADS = 4 };

/* Keeps the compiler from reasoning about allocations. */
static void *opaque(void *pointer) {
  void *volatile copy = pointer;
  return copy;
}

/* Field 0 is the address space and field 1 what is resident. */
static long megabytes(int field) {
#ifdef __wasm__
  return __builtin_wasm_memory_size(0) / 16;
#endif
  long pages[2];
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(fscanf(file, "%ld %ld", &pages[0], &pages[1]) == 2);
  fclose(file);
  return pages[field] * getpagesize() / MEGABYTE;
}

static struct slot {
  pthread_mutex_t lock;
  unsigned char *block, value;
  size_t size;
} slots[SLOTS];

static void replace(struct slot *slot, unsigned long long *random) {
  size_t size = any_size(random, below(random, 400) ? 16 : 25) + 1;
  size_t alignment = 16, choice = below(random, 4);
  CHECK(has_stamp(slot->block, slot->size, slot->value));
  if (choice > 0) free(slot->block);
  if (choice == 0) {
    slot->block = realloc(slot->block, size);
    CHECK(has_stamp(slot->block, size < slot->size ? size : slot->size, slot->value));
  } else if (choice == 1) {
    slot->block = opaque(calloc(size, 1));
    CHECK(has_stamp(slot->block, size, 0));
  } else if (choice == 2) {
    alignment <<= below(random, below(random, 200) ? 12 : 24);
    slot->block = aligned_alloc(alignment, size);
  } else {
    slot->block = malloc(size);
  }
  CHECK(slot->block && (uintptr_t)opaque(slot->block) % alignment == 0);
  slot->size = malloc_usable_size(slot->block);
  CHECK(slot->size >= size);
  stamp(slot->block, slot->size, slot->value = below(random, 255) + 1);
}

static void *churn(void *seed) {
  unsigned long long random = (uintptr_t)seed;
  for (int step = 0; step < 40000; step++) {
    struct slot *slot = &slots[below(&random, SLOTS)];
    pthread_mutex_lock(&slot->lock);
    replace(slot, &random);
    pthread_mutex_unlock(&slot->lock);
  }
  return NULL;
}

/* A segment is unmapped only when all its pages have merged again. */
static void check_all_comes_back(long before) {
  for (struct slot *slot = slots; slot < slots + SLOTS; slot++) {
    CHECK(has_stamp(slot->block, slot->size, slot->value));
    free(slot->block);
  }
  malloc_trim(0);
#ifdef __wasm__
  /* The memory cannot shrink, but nearly all of it can be had again in one piece. */
  long now = megabytes(0);
  CHECK(opaque(malloc((now - before - 20) * MEGABYTE)) && megabytes(0) == now);
#elif defined __x86_64__
  /* Under qemu, the figure would be qemu's own. */
  CHECK(megabytes(0) <= before + 1);
#endif
}

static void one_thread(void) {
  long before = megabytes(0);
  for (uintptr_t seed = 1; seed <= 3; seed++) churn((void *)seed);
  check_all_comes_back(before);
}

#ifndef __wasm__
static void threads_and_forks(void) {
  long before = megabytes(0);
  pthread_t threads[THREADS];
  for (uintptr_t index = 0; index < THREADS; index++) {
    CHECK(pthread_create(&threads[index], NULL, churn, (void *)index) == 0);
  }
  for (int round = 0; round < 20; round++) {
    int status;
    if (fork() == 0) {
      alarm(60);
      for (size_t size = 1; size < MEGABYTE; size += size / 8 + 1) free(opaque(malloc(size)));
      _exit(0);
    }
    CHECK(wait(&status) > 0 && status == 0);
  }
  for (int index = 0; index < THREADS; index++) pthread_join(threads[index], NULL);
  /* The library may keep the threads' stacks. */
  check_all_comes_back(before + 31);
}
#endif

struct node {
  struct node *next;
};

static struct node *fill(size_t size, size_t most) {
  struct node *list = NULL, *node;
  for (size_t total = 0; total < most && (node = malloc(size)); total += size) {
    node->next = list;
    list = node;
  }
  return list;
}

static void empty(struct node *list) {
  for (struct node *next; list; list = next) next = list->next, free(list);
}

static void gives_memory_back(void) {
  struct node *list = fill(1000, 150 * MEGABYTE);
  CHECK(megabytes(1) >= 150);
  empty(list);
  CHECK(megabytes(1) < 40);
  CHECK(malloc_trim(0) && megabytes(1) < 4);
}

static void out_of_memory(void) {
  volatile size_t most = SIZE_MAX;
  char *kept = strcpy(malloc(100), "kept"), *huge = strcpy(malloc(20 * MEGABYTE), "huge");
  void *unset = NULL;
  CHECK(!opaque(malloc(most)) && errno == ENOMEM && !opaque(malloc(most / 2)));
  CHECK(!opaque(calloc(most / 2, 3)) && !reallocarray(kept, most / 2, 3) && !pvalloc(most));
  CHECK(!realloc(kept, most - 5) && !realloc(huge, most / 2) && !realloc(huge, most));
  CHECK(!opaque(aligned_alloc(most / 2 + 1, 1)) && !opaque(aligned_alloc(24, 1)) &&
        errno == EINVAL);
  CHECK(posix_memalign(&unset, 64, most) == ENOMEM && posix_memalign(&unset, 2, 1) == EINVAL);
  CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){160 * MEGABYTE, 160 * MEGABYTE}) == 0);
  for (size_t size = 4000; size < 40 * MEGABYTE; size *= 20) {
    errno = 0;
    struct node *list = fill(size, SIZE_MAX);
    CHECK(list && errno == ENOMEM);
    empty(list);
  }
  CHECK(!unset && strcmp(kept, "kept") == 0 && strcmp(huge, "huge") == 0);
}

static void misuse(const char *how, size_t size) {
  char local[64], *block = opaque(malloc(size)), *other = opaque(malloc(size));
  if (strcmp(how, "inside") == 0) free(opaque(block + 16));
  if (strcmp(how, "stack") == 0) free(opaque(local));
  free(opaque(block));
  free(other);
  if (strcmp(how, "twice") == 0) free(opaque(block));
  if (strcmp(how, "resize") == 0) opaque(realloc(opaque(block), size + 1));
}

int main(int count, char **arguments) {
  if (count == 3)
    misuse(arguments[1], strtoul(arguments[2], NULL, 10));
  else if (strcmp(arguments[1], "one thread") == 0)
    one_thread();
#ifndef __wasm__
  else if (strcmp(arguments[1], "threads and forks") == 0)
    threads_and_forks();
#endif
  else if (strcmp(arguments[1], "gives memory back") == 0)
    gives_memory_back();
  else if (strcmp(arguments[1], "out of memory") == 0)
    out_of_memory();
  else
    return 2;
}
