/* Binary and linear search, and the containers of <search.h>. */
#include "internal/libc.h"
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

void *bsearch(const void *key, const void *base, size_t count, size_t size,
              int (*compare)(const void *, const void *)) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    char *element = (char *)base + middle * size;
    int order = compare(key, element);
    if (order == 0) return element;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

void *lfind(const void *key, const void *base, size_t *count, size_t size,
            int (*compare)(const void *, const void *)) {
  for (size_t index = 0; index < *count; index++) {
    char *element = (char *)base + index * size;
    if (compare(key, element) == 0) return element;
  }
  return NULL;
}

void *lsearch(const void *key, void *base, size_t *count, size_t size,
              int (*compare)(const void *, const void *)) {
  void *found = lfind(key, base, count, size, compare);
  return found ? found : memcpy((char *)base + (*count)++ * size, key, size);
}

/* An AVL tree. Callers read a node as a pointer to its key. */
struct node {
  const void *key;
  struct node *children[2];
  int height;
};

static int height_of(const struct node *node) {
  return node ? node->height : 0;
}

static void measure(struct node *node) {
  node->height = 1 + MAX(height_of(node->children[0]), height_of(node->children[1]));
}

/* Makes the child on `side` the root of the subtree. */
static void lift(struct node **link, int side) {
  struct node *parent = *link, *child = parent->children[side];
  parent->children[side] = child->children[!side];
  child->children[!side] = parent;
  measure(parent);
  measure(child);
  *link = child;
}

static void rebalance(struct node **link) {
  struct node *node = *link;
  measure(node);
  int tilt = height_of(node->children[1]) - height_of(node->children[0]);
  if (abs(tilt) < 2) return;
  int side = tilt > 0;
  struct node *child = node->children[side];
  if (height_of(child->children[!side]) > height_of(child->children[side]))
    lift(&node->children[side], !side);
  lift(link, side);
}

/* The links from the root down to a key, or to where it would be. */
struct path {
  struct node **links[12 * sizeof(void *)];
  int depth;
};

static struct node **descend(struct path *path, const void *key, void *const *root,
                             __compar_fn_t compare) {
  struct node **link = (struct node **)root;
  path->depth = 0;
  for (int order; *link && (order = compare(key, (*link)->key)) != 0;) {
    path->links[path->depth++] = link;
    link = &(*link)->children[order > 0];
  }
  return link;
}

static void rebalance_path(struct path *path) {
  while (path->depth > 0) rebalance(path->links[--path->depth]);
}

void *tfind(const void *key, void *const *root, int (*compare)(const void *, const void *)) {
  struct path path;
  return root ? *descend(&path, key, root, compare) : NULL;
}

void *tsearch(const void *key, void **root, int (*compare)(const void *, const void *)) {
  if (!root) return NULL;
  struct path path;
  struct node **link = descend(&path, key, root, compare);
  if (*link) return *link;
  struct node *node = *link = malloc(sizeof *node);
  if (node) *node = (struct node){.key = key, .height = 1};
  rebalance_path(&path);
  return node;
}

void *tdelete(const void *key, void **root, int (*compare)(const void *, const void *)) {
  if (!root) return NULL;
  struct path path;
  struct node **link = descend(&path, key, root, compare), *node = *link;
  if (!node) return NULL;
  void *parent = path.depth ? (void *)*path.links[path.depth - 1] : root;
  if (node->children[0] && node->children[1]) {
    /* The next node in order gives up its key, and is removed instead. */
    for (int side = 1; (*link)->children[side]; side = 0) {
      path.links[path.depth++] = link;
      link = &(*link)->children[side];
    }
    node->key = (*link)->key;
    node = *link;
  }
  *link = node->children[node->children[0] == NULL];
  free(node);
  rebalance_path(&path);
  return parent;
}

static void walk(const struct node *node, void (*visit)(const void *, VISIT, int), int depth) {
  if (!node) return;
  if (node->height == 1) {
    visit(node, leaf, depth);
    return;
  }
  visit(node, preorder, depth);
  walk(node->children[0], visit, depth + 1);
  visit(node, postorder, depth);
  walk(node->children[1], visit, depth + 1);
  visit(node, endorder, depth);
}

void twalk(const void *root, void (*visit)(const void *, VISIT, int)) {
  walk(root, visit, 0);
}

void tdestroy(void *root, void (*free_key)(void *)) {
  struct node *node = root;
  if (!node) return;
  tdestroy(node->children[0], free_key);
  tdestroy(node->children[1], free_key);
  free_key((void *)node->key);
  free(node);
}

/* The one table of hsearch is such a tree too, so it never fills up. */
static void *table;

static int compare_entries(const void *left, const void *right) {
  return strcmp(((const ENTRY *)left)->key, ((const ENTRY *)right)->key);
}

int hcreate(size_t expected_count) {
  return table == NULL;
}

void hdestroy(void) {
  tdestroy(table, free);
  table = NULL;
}

ENTRY *hsearch(ENTRY item, ACTION action) {
  ENTRY **found = tfind(&item, &table, compare_entries);
  if (found) return *found;
  if (action == FIND) return FAIL_NULL(ESRCH);
  ENTRY *entry = malloc(sizeof *entry);
  if (entry) *entry = item;
  if (entry && tsearch(entry, &table, compare_entries)) return entry;
  free(entry);
  return NULL;
}

struct queue_element {
  struct queue_element *next, *previous;
};

void insque(void *inserted, void *predecessor) {
  struct queue_element *element = inserted, *previous = predecessor;
  element->next = previous ? previous->next : NULL;
  element->previous = previous;
  if (previous) previous->next = element;
  if (element->next) element->next->previous = element;
}

void remque(void *removed) {
  struct queue_element *element = removed;
  if (element->next) element->next->previous = element->previous;
  if (element->previous) element->previous->next = element->next;
}
