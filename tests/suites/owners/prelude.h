/* What the generated programs are built from. It is annotated code too, and must be accepted. */
#include <quern/owner.h>
#include <stdlib.h>
#include <string.h>

typedef struct node {
  struct node *OWNED NULLABLE left, *OWNED NULLABLE right;
  char *OWNED name;
  int value;
} Node;

typedef struct {
  Node *OWNED NULLABLE root;
  Node *OWNED NULLABLE slots[2];
} Box;

static Node *OWNED NULLABLE kept;
static volatile unsigned sum;
static unsigned choices, fuel;

static int flip(void) {
  choices = choices * 1103515245u + 12345u;
  return choices >> 20 & 1;
}

static int more(void) {
  return fuel > 0 && fuel-- && (flip() || flip());
}

static Node *OWNED make(int depth) {
  Node *OWNED node = malloc(sizeof *node);
  if (!node || !(node->name = strdup("name"))) abort();
  node->value = depth;
  node->left = depth > 0 && (flip() || flip()) ? make(depth - 1) : NULL;
  node->right = depth > 0 && (flip() || flip()) ? make(depth - 1) : NULL;
  return node;
}

static void destroy(Node *OWNED NULLABLE node) {
  if (!node) return;
  destroy(node->left);
  destroy(node->right);
  free(node->name);
  free(node);
}

static void look(const Node *NULLABLE node) {
  for (; node; node = node->right) {
    sum += node->value + node->name[0];
    look(node->left);
  }
}

static void prune(Node *node) {
  destroy(node->left);
  node->left = NULL;
  free(node->name);
  if (!(node->name = strdup("pruned"))) abort();
}

static Node *leftmost(Node *node) {
  return node->left ? leftmost(node->left) : node;
}

static void grow(Node *OWNED NULLABLE *FILLS place) {
  *place = flip() ? make(2) : NULL;
}

static void drop(Node *OWNED NULLABLE *EMPTIES place) {
  destroy(*place);
}

static void swap(Node *OWNED NULLABLE *first, Node *OWNED NULLABLE *second) {
  Node *OWNED NULLABLE old = *first;
  *first = *second;
  *second = old;
}

static void fill_box(Box *FILLS box) {
  box->root = make(3);
  box->slots[0] = make(1);
  box->slots[1] = flip() ? make(2) : NULL;
}

static void drop_box(Box *EMPTIES box) {
  destroy(box->root);
  destroy(box->slots[0]);
  destroy(box->slots[1]);
}

static void drop_kept(void) {
  Node *OWNED NULLABLE old = kept;
  kept = NULL;
  destroy(old);
}

static void renew_kept(void) {
  Node *OWNED fresh = make(2);
  Node *OWNED NULLABLE old = kept;
  kept = fresh;
  destroy(old);
}
