#include <quern/owner.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct node { struct node *OWNED NULLABLE next; char *OWNED name; } Node;
typedef struct { Node *OWNED NULLABLE head; const char *label; } List;

Node *OWNED make(void);
int destroy(Node *OWNED NULLABLE node);
void clear(List *list);
void visit(List *list, const Node *node);
void add(int first, int second);
void legacy(char *text);

void forgets(int early) {
  Node *OWNED node = make();
  if (early) return; // owner-leak
  destroy(node);
}

void overwrites(List *list) { list->head = make(); } // owner-leak
void discards(void) { make(); } // owner-leak
void forgets_a_member(Node *OWNED node) { destroy(node->next), free(node); } // owner-leak
void does_not_empty(List *EMPTIES list) {} // owner-leak

void moves_twice(Node *OWNED node) {
  Node *OWNED other = node;
  destroy(other);
  destroy(node); // owner-moved
}

void moves_in_a_loop(Node *OWNED node, int count) {
  do destroy(node); // owner-moved
  while (count--);
}

void leaves_a_hole(List *list) { destroy(list->head); } // owner-moved
void does_not_fill(char *OWNED *FILLS text) {} // owner-moved

Node *OWNED NULLABLE leaves_a_member_unset(void) {
  Node *OWNED node = malloc(sizeof *node);
  if (node) node->next = NULL;
  return node; // owner-moved
}

void resizes_blindly(char *OWNED text) {
  char *OWNED larger = realloc(text, 64);
  free(text); // owner-moved
  free(larger);
}

char outlives_its_owner(Node *OWNED node) {
  const char *name = node->name;
  destroy(node);
  return *name; // owner-borrow
}

char outlives_a_call(List *list) {
  Node *first = list->head;
  clear(list);
  return first ? *first->name : 0; // owner-borrow
}

void overlaps(List *list) { if (list->head) visit(list, list->head); } // owner-borrow
void frees_a_borrow(Node *node) { destroy(node); } // owner-borrow
void stores_a_borrow(List *list, const char *label) { list->label = label; } // owner-borrow
void depends_on_order(Node *OWNED node) { add(*node->name, destroy(node)); } // owner-borrow

int *BORROWED returns_a_local(void) {
  int number;
  return &number; // owner-borrow
}

void changes_a_constant(const List *list) {
  Node *first = list->head;
  if (first) destroy(first->next), first->next = NULL; // owner-borrow
}

char follows_null(const List *list) { return *list->head->name; } // owner-null
char *OWNED returns_null(void) { return malloc(8); } // owner-null

void calls_the_unknown(Node *node) { legacy(node->name); } // owner-unproved
void overwrites_bytes(Node *node, const Node *other) { memcpy(node, other, sizeof *node); } // owner-unproved
void casts(List *list) { (void)(Node *)list; } // owner-unproved
void frees_a_stream(FILE *OWNED file) { free(file); } // owner-unproved

static void hides_a_free(char *text) { free(text); } // owner-borrow
void calls_a_helper(Node *node) { hides_a_free(node->name); }

static const char *label;
void reads_an_unset_global(List *list) { list->label = label; } // owner-unproved

static int (*const handlers[])(Node *) = {destroy};
void hides_a_move_in_a_table(Node *node) { handlers[0](node); } // owner-unproved

void fill(Node *OWNED *NULLABLE FILLS place);
void may_not_fill(int wanted) {
  Node *OWNED node;
  fill(wanted ? &node : NULL); // owner-null
  destroy(node);
}

void trusts_an_old_borrow(List *list, Node *OWNED NULLABLE spare) {
  Node *first = list->head;
  if (list->head) return (void)destroy(spare);
  list->head = spare;
  if (!first) list->head = NULL; // owner-leak
}

void overwrites_some_element(int index) {
  Node *OWNED NULLABLE few[2] = {make(), NULL};
  few[index] = NULL; // owner-leak
  destroy(few[0]), destroy(few[1]);
}

void overwrites_in_a_long_array(void) {
  Node *OWNED NULLABLE many[100] = {0};
  if (!many[5]) many[5] = make();
  many[5] = NULL; // owner-leak
  UNSAFE return;
}
