/* Blocks form a tree whose root is the least block that covers the range. A Fibonacci block's buddy
 * cannot be told from its address, so both kinds find it by walking down from the root. */
#include "heap/buddy.h"

void __buddy_initialize_lists(struct buddy_lists *lists, unsigned step) {
  *lists = (struct buddy_lists){.step = step};
  for (unsigned order = 0; order < BUDDY_ORDERS; order++) {
    /* The block of order 1 is two units for either step. */
    size_t size = order < 2 ? order + 1 : lists->sizes[order - 1] + lists->sizes[order - step];
    bool overflows = order > 0 && size <= lists->sizes[order - 1];
    lists->sizes[order] = overflows ? SIZE_MAX : size;
  }
}

unsigned __buddy_order(const struct buddy_lists *lists, size_t units) {
  unsigned order = 0;
  while (order < BUDDY_ORDERS && lists->sizes[order] < units) order++;
  return order;
}

struct link *__buddy_find(const struct buddy_lists *lists, unsigned order) {
  while (order < BUDDY_ORDERS && !lists->free[order]) order++;
  return order < BUDDY_ORDERS ? lists->free[order] : NULL;
}

static struct link *link_of(const struct buddy *buddy, size_t unit) {
  return (struct link *)(buddy->links + unit * buddy->stride);
}

static unsigned right_order(const struct buddy_lists *lists, unsigned parent) {
  return parent < lists->step ? 0 : parent - lists->step;
}

static bool starts_free_block(const struct buddy *buddy, size_t unit) {
  return unit < buddy->units && buddy->tags[unit] - 1u < BUDDY_ORDERS;
}

/* Returns the block's size. */
static size_t unlist(struct buddy *buddy, size_t unit) {
  size_t size = buddy->lists->sizes[buddy->tags[unit] - 1];
  list_remove(link_of(buddy, unit));
  buddy->tags[unit] = 0;
  return size;
}

struct block {
  size_t start;
  unsigned order;
};

/* Frees the largest block that starts at `start` and has at most `count` units, merged with every
 * free buddy above it. Returns how many units that was. */
static size_t release_block(struct buddy *buddy, size_t start, size_t count) {
  struct buddy_lists *lists = buddy->lists;
  struct block ancestors[BUDDY_ORDERS], block = {0, __buddy_order(lists, buddy->units)};
  unsigned depth = 0;
  while (block.start != start || lists->sizes[block.order] > count) {
    ancestors[depth++] = block;
    size_t middle = block.start + lists->sizes[block.order - 1];
    if (start < middle)
      block.order--;
    else
      block = (struct block){middle, right_order(lists, block.order)};
  }
  size_t released = lists->sizes[block.order];
  while (depth > 0) {
    struct block parent = ancestors[--depth], other = {parent.start, parent.order - 1};
    if (block.start == parent.start) {
      other = (struct block){parent.start + lists->sizes[block.order],
                             right_order(lists, parent.order)};
    }
    if (other.start >= buddy->units || buddy->tags[other.start] != other.order + 1) break;
    unlist(buddy, other.start);
    block = parent;
  }
  buddy->tags[block.start] = block.order + 1;
  list_push(&lists->free[block.order], link_of(buddy, block.start));
  return released;
}

void __buddy_release(struct buddy *buddy, size_t start, size_t count) {
  for (size_t end = start + count; start < end;) start += release_block(buddy, start, end - start);
}

size_t __buddy_run(const struct buddy *buddy, size_t *start) {
  const size_t *sizes = buddy->lists->sizes;
  size_t first = *start, end = first;
  while (starts_free_block(buddy, end)) end += sizes[buddy->tags[end] - 1];
  for (unsigned order = 0; first > 0 && (first & (sizes[order] - 1)) == 0;) {
    bool precedes = buddy->tags[first - sizes[order]] == order + 1;
    if (precedes) first -= sizes[order];
    order = precedes ? 0 : order + 1;
  }
  *start = first;
  return end - first;
}

bool __buddy_claim(struct buddy *buddy, size_t start, size_t count) {
  size_t end = start + count, unit = start;
  for (; unit < end; unit += buddy->lists->sizes[buddy->tags[unit] - 1]) {
    if (!starts_free_block(buddy, unit)) return false;
  }
  for (unit = start; unit < end;) unit += unlist(buddy, unit);
  __buddy_release(buddy, end, unit - end);
  return true;
}
