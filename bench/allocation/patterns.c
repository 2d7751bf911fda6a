/* Patterns of allocation, each run by name. Every block is written to, as a program would. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, BATCH = 1000, QUEUE = 64 };

static size_t below(uint64_t *state, size_t limit) {
  *state = *state * 6364136223846793005 + 1442695040888963407;
  return (*state >> 33) * limit >> 31;
}

/* Each number of bits in the range is as likely as any other. */
static size_t any_size(uint64_t *state, int least_bits, int most_bits) {
  size_t least = (size_t)1 << (least_bits + below(state, most_bits - least_bits));
  return least + below(state, least);
}

static void *written(char *block, size_t from, size_t size) {
  if (!block) abort();
  for (size_t at = from; at < size; at += 4096) ((volatile char *)block)[at] = 1;
  ((volatile char *)block)[size - 1] = 1;
  return block;
}

/* Replaces blocks at random among `count` live ones. */
static void churn(uint64_t random, size_t count, long steps, int least_bits, int most_bits) {
  void **blocks = calloc(count, sizeof *blocks);
  for (long step = 0; step < steps; step++) {
    size_t index = below(&random, count), size = any_size(&random, least_bits, most_bits);
    free(blocks[index]);
    blocks[index] = written(malloc(size), 0, size);
  }
  for (size_t index = 0; index < count; index++) free(blocks[index]);
  free(blocks);
}

static void small(void) {
  churn(1, 50000, 8000000, 3, 9);
}

static void mixed(void) {
  churn(1, 20000, 1500000, 4, 15);
}

static void large(void) {
  churn(1, 300, 60000, 15, 21);
}

struct tree {
  struct tree *left, *right;
  long key;
};

static struct tree *grow(int depth) {
  struct tree *tree = malloc(sizeof *tree);
  *tree = (struct tree){depth ? grow(depth - 1) : NULL, depth ? grow(depth - 1) : NULL, depth};
  return tree;
}

static void fell(struct tree *tree) {
  if (tree->left) fell(tree->left), fell(tree->right);
  free(tree);
}

static void trees(void) {
  struct tree *lasting = grow(18);
  for (int depth = 4; depth <= 18; depth += 2) {
    for (int count = 1 << (20 - depth); count > 0; count--) fell(grow(depth));
  }
  fell(lasting);
}

/* Buffers that grow by half again, in turns, until each is dropped at a size of its own. */
static void growing(void) {
  struct {
    char *bytes;
    size_t size, limit;
  } buffers[1000] = {0};

  uint64_t random = 1;
  for (long step = 0; step < 1500000; step++) {
    __auto_type buffer = &buffers[below(&random, 1000)];
    if (buffer->size >= buffer->limit) {
      free(buffer->bytes);
      buffer->bytes = NULL, buffer->size = 0, buffer->limit = any_size(&random, 5, 19);
    }
    size_t size = buffer->size + buffer->size / 2 + 16;
    buffer->bytes = written(realloc(buffer->bytes, size), buffer->size, size);
    buffer->size = size;
  }
}

static void in_threads(void *(*work)(void *)) {
  pthread_t threads[THREADS];
  for (uintptr_t index = 0; index < THREADS; index++) {
    if (pthread_create(&threads[index], NULL, work, (void *)index) != 0) abort();
  }
  for (int index = 0; index < THREADS; index++) pthread_join(threads[index], NULL);
}

static void *churn_alone(void *index) {
  churn((uintptr_t)index, 20000, 2000000, 3, 11);
  return NULL;
}

static void threads_apart(void) {
  in_threads(churn_alone);
}

/* Swaps each batch that it makes for one that another thread left, and frees that. */
static void *exchange(void *index) {
  static void **shelf[QUEUE];
  uint64_t random = (uintptr_t)index;
  for (int round = 0; round < 1500; round++) {
    void **batch = malloc(BATCH * sizeof *batch);
    for (int at = 0; at < BATCH; at++) {
      size_t size = any_size(&random, 4, 10);
      batch[at] = written(malloc(size), 0, size);
    }
    batch = __atomic_exchange_n(&shelf[below(&random, QUEUE)], batch, __ATOMIC_ACQ_REL);
    for (int at = 0; batch && at < BATCH; at++) free(batch[at]);
    free(batch);
  }
  return NULL;
}

static void threads_sharing(void) {
  in_threads(exchange);
}

static const struct {
  const char *name;
  void (*run)(void);
} patterns[] = {{"small", small},
                {"mixed", mixed},
                {"large", large},
                {"trees", trees},
                {"growing", growing},
                {"threads-apart", threads_apart},
                {"threads-sharing", threads_sharing}};

/* With no argument, lists the patterns. */
int main(int count, char **arguments) {
  for (size_t index = 0; index < sizeof patterns / sizeof *patterns; index++) {
    if (count < 2)
      puts(patterns[index].name);
    else if (strcmp(arguments[1], patterns[index].name) == 0)
      patterns[index].run();
  }
}
