/* qsort: Orson Peters's pattern-defeating quicksort, made stable.
 *
 * glibc's qsort keeps equal elements in order, and programs' outputs have come to depend on it. So
 * this sorts an array of pointers, breaking ties by address, and then moves each element once.
 * That also makes all keys distinct, and the inner loops independent of the element size. Without
 * memory for the pointers it falls back on heapsort in place.
 *
 * Sorted and reversed inputs take linear time. After a logarithmic number of lopsided partitions a
 * range goes to heapsort, so no input is quadratic. No loop trusts the comparison to be consistent.
 */
#include "internal/libc.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { INSERTION_LIMIT = 12, NINTHER_LIMIT = 128, NEARLY_SORTED_MOVES = 8, STACK_BYTES = 2048 };

struct order {
  int (*compare)(const void *, const void *, void *);
  void *context;
};

static inline bool precedes(const struct order *order, const char *left, const char *right) {
  return order->compare(left, right, order->context) < (left < right);
}

static inline void swap(char **left, char **right) {
  char *kept = *left;
  *left = *right;
  *right = kept;
}

static void swap_bytes(char *left, char *right, size_t size) {
  for (size_t index = 0; index < size; index++) {
    char kept = left[index];
    left[index] = right[index];
    right[index] = kept;
  }
}

static void heapsort(char *base, size_t count, size_t size, const struct order *order) {
  for (size_t unheaped = count / 2; count > 1;) {
    if (unheaped > 0)
      unheaped--;
    else
      swap_bytes(base, base + --count * size, size);
    for (size_t parent = unheaped, child; (child = 2 * parent + 1) < count; parent = child) {
      if (child + 1 < count && precedes(order, base + child * size, base + (child + 1) * size))
        child++;
      if (!precedes(order, base + parent * size, base + child * size)) break;
      swap_bytes(base + parent * size, base + child * size, size);
    }
  }
}

static int compare_pointed_to(const void *left, const void *right, void *order) {
  return precedes(order, *(char *const *)left, *(char *const *)right) ? -1 : 1;
}

/* Gives up, and returns false, once it has made more than `move_limit` moves. */
static bool insertion_sort(char **items, size_t count, size_t move_limit,
                           const struct order *order) {
  for (size_t index = 1, moves = 0; index < count; index++) {
    if (moves > move_limit) return false;
    char *item = items[index];
    size_t place = index;
    for (; place > 0 && precedes(order, item, items[place - 1]); place--)
      items[place] = items[place - 1];
    items[place] = item;
    moves += index - place;
  }
  return true;
}

static void sort_three(char **low, char **middle, char **high, const struct order *order) {
  if (precedes(order, *middle, *low)) swap(low, middle);
  if (!precedes(order, *high, *middle)) return;
  swap(middle, high);
  if (precedes(order, *middle, *low)) swap(low, middle);
}

static void move_pivot_to_front(char **items, size_t count, const struct order *order) {
  char **middle = items + count / 2, **last = items + count - 1;
  sort_three(items, middle, last, order);
  if (count > NINTHER_LIMIT) {
    sort_three(items + 1, middle - 1, last - 1, order);
    sort_three(items + 2, middle + 1, last - 2, order);
    sort_three(middle - 1, middle, middle + 1, order);
  }
  swap(items, middle);
}

/* Partitions around the first item, and returns where it ends up. The main loop has no branch that
 * depends on a comparison. */
static size_t partition(char **items, size_t count, bool *was_partitioned,
                        const struct order *order) {
  char *pivot = items[0], **boundary = items + 1, **end = items + count;
  while (boundary < end && precedes(order, *boundary, pivot)) boundary++;
  while (boundary < end && !precedes(order, end[-1], pivot)) end--;
  *was_partitioned = boundary == end;
  for (char **cursor = boundary; cursor < end; cursor++) {
    char *item = *cursor;
    *cursor = *boundary;
    *boundary = item;
    boundary += precedes(order, item, pivot);
  }
  swap(items, boundary - 1);
  return boundary - 1 - items;
}

/* Changes the items that the next pivot is chosen from. */
static void break_patterns(char **items, size_t count) {
  if (count <= INSERTION_LIMIT) return;
  for (size_t index = 0; index < (count > NINTHER_LIMIT ? 3 : 1); index++) {
    swap(items + index, items + count / 4 + index);
    swap(items + count - 1 - index, items + count - count / 4 - index);
  }
}

static void quicksort(char **items, size_t count, int bad_allowed, const struct order *order) {
  while (count > INSERTION_LIMIT) {
    move_pivot_to_front(items, count, order);
    bool was_partitioned;
    size_t left_count = partition(items, count, &was_partitioned, order);
    size_t right_count = count - left_count - 1;
    char **right = items + left_count + 1;
    if (MIN(left_count, right_count) < count / 8) {
      if (--bad_allowed == 0) {
        heapsort((char *)items, count, sizeof *items,
                 &(struct order){compare_pointed_to, (void *)order});
        return;
      }
      break_patterns(items, left_count);
      break_patterns(right, right_count);
    } else if (was_partitioned && insertion_sort(items, left_count, NEARLY_SORTED_MOVES, order) &&
               insertion_sort(right, right_count, NEARLY_SORTED_MOVES, order)) {
      return;
    }
    /* Recursing only into the smaller side bounds the depth. */
    if (left_count < right_count) {
      quicksort(items, left_count, bad_allowed, order);
      items = right;
      count = right_count;
    } else {
      quicksort(right, right_count, bad_allowed, order);
      count = left_count;
    }
  }
  insertion_sort(items, count, SIZE_MAX, order);
}

/* Puts the element that items[index] points at in place `index`. Small ones are gathered over the
 * pointers themselves; others follow the permutation's cycles through `spare`. */
static void permute(char *base, char **items, size_t count, size_t size, char *spare) {
  if (size <= sizeof *items) {
    char *gathered = (char *)items;
    for (size_t index = 0; index < count; index++, gathered += size) {
      if (size == 4)
        __builtin_memcpy(gathered, items[index], 4);
      else if (size == 8)
        __builtin_memcpy(gathered, items[index], 8);
      else
        memcpy(gathered, items[index], size);
    }
    memcpy(base, items, count * size);
    return;
  }
  for (size_t first = 0; first < count; first++) {
    char *start = base + first * size, *hole = start;
    if (items[first] == start) continue;
    memcpy(spare, start, size);
    for (size_t index = first; hole; index = hole ? (hole - base) / size : 0) {
      char *source = items[index];
      items[index] = memcpy(hole, source == start ? spare : source, size);
      hole = source == start ? NULL : source;
    }
  }
}

/* Finishes the job if the whole array ascends or strictly descends. */
static bool sort_single_run(char *base, size_t count, size_t size, const struct order *order) {
  char *last = base + (count - 1) * size;
  bool ascends = precedes(order, base, base + size);
  for (char *element = base + size; element < last; element += size) {
    if (precedes(order, element, element + size) != ascends) return false;
  }
  for (; !ascends && base < last; base += size, last -= size) swap_bytes(base, last, size);
  return true;
}

void qsort_r(void *base, size_t count, size_t size,
             int (*compare)(const void *, const void *, void *), void *context) {
  struct order order = {compare, context};
  if (count < 2 || size == 0 || sort_single_run(base, count, size, &order)) return;
  char *on_stack[STACK_BYTES / sizeof(char *)];
  size_t needed = count * sizeof(char *) + size;
  int saved_errno = errno;
  char **items = needed <= sizeof on_stack              ? on_stack
                 : count < PTRDIFF_MAX / sizeof(char *) ? malloc(needed)
                                                        : NULL;
  errno = saved_errno;
  if (!items) {
    heapsort(base, count, size, &order);
    return;
  }
  for (size_t index = 0; index < count; index++) items[index] = (char *)base + index * size;
  quicksort(items, count, 64 - __builtin_clzll(count), &order);
  permute(base, items, count, size, (char *)(items + count));
  if (items != on_stack) free(items);
}

#ifdef __wasm__
/* WebAssembly checks the signature of an indirect call. */
static int compare_without_context(const void *left, const void *right, void *compare) {
  return ((__compar_fn_t)compare)(left, right);
}
#else
/* An unused third argument in a register does no harm, and saves a call per comparison. */
#define compare_without_context ((int (*)(const void *, const void *, void *))compare)
#endif

void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  qsort_r(base, count, size, compare_without_context, (void *)compare);
}
