#include <quern/owner.h>
#include <stddefer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct node {
  struct node *OWNED NULLABLE next, *OWNED NULLABLE other;
  struct node *NULLABLE parent;
  int key;
} Node;

typedef struct { Node *OWNED NULLABLE head; size_t count; } List;

Node *OWNED NULLABLE reverse(Node *OWNED NULLABLE node) {
  Node *OWNED NULLABLE reversed = NULL;
  while (node) {
    Node *OWNED NULLABLE next = node->next;
    node->next = reversed;
    reversed = node;
    node = next;
  }
  return reversed;
}

void free_nodes(Node *OWNED NULLABLE node) {
  while (node) {
    Node *OWNED NULLABLE next = node->next;
    free_nodes(node->other);
    free(node);
    node = next;
  }
}

void remove_all(List *list, int key) {
  for (Node *OWNED NULLABLE *link = &list->head; *link;) {
    if ((*link)->key != key) {
      link = &(*link)->next;
      continue;
    }
    Node *OWNED dead = *link;
    *link = dead->next;
    dead->next = NULL;
    free_nodes(dead);
    list->count--;
  }
}

void append(List *list, Node *OWNED node) {
  Node *last = list->head;
  if (!last) {
    list->head = node;
    return;
  }
  while (last->next) last = last->next;
  last->next = node;
  UNSAFE last->next->parent = last;
}

Node *OWNED rotate(Node *OWNED top) {
  if (!top->other) return top;
  Node *OWNED risen = top->other;
  top->other = risen->next;
  risen->next = top;
  return risen;
}

Node *OWNED NULLABLE merge(Node *OWNED NULLABLE a, Node *OWNED NULLABLE b) {
  Node *OWNED NULLABLE merged = NULL, *OWNED NULLABLE *tail = &merged;
  for (;;) {
    if (!a) return *tail = b, merged;
    if (!b) return *tail = a, merged;
    Node *OWNED least;
    if (a->key < b->key) least = a, a = least->next;
    else least = b, b = least->next;
    least->next = NULL;
    *tail = least;
    tail = &(*tail)->next;
  }
}

const Node *NULLABLE find(const List *list, const char *key) {
  const Node *node = list->head;
  while (node && node->key != atoi(key)) node = node->next;
  return node;
}

typedef struct { Node *OWNED NULLABLE *OWNED buckets; size_t size; } Table;

int table_init(Table *FILLS table, size_t size) {
  table->size = size;
  UNSAFE table->buckets = calloc(size, sizeof *table->buckets);
  if (!table->buckets) abort();
  return 0;
}

void table_add(Table *table, int key) {
  size_t index = (size_t)key % table->size;
  Node *OWNED node = malloc(sizeof *node);
  if (!node) return;
  memset(node, 0, sizeof *node);
  node->next = table->buckets[index];
  table->buckets[index] = node;
}

void table_drop(Table *EMPTIES table) {
  for (size_t index = 0; index < table->size; index++) {
    free_nodes(table->buckets[index]);
    table->buckets[index] = NULL;
  }
  UNSAFE free(table->buckets);
}

typedef struct { char *OWNED NULLABLE bytes; size_t length; } Text;

Text text_of(const char *source) { return (Text){strdup(source), strlen(source)}; }
void text_free(Text text) { free(text.bytes); }

int copy_line(const char *path) {
  int status = -1;
  char *OWNED NULLABLE line = NULL;
  Text text = text_of(path);
  defer text_free(text);
  FILE *OWNED file = fopen(path, "r");
  if (!file) return -1;
  if (!(line = malloc(80)) || !fgets(line, 80, file)) goto out;
  for (const char *at = line; *at; at++) putchar(*at);
  status = 0;
out:
  free(line);
  fclose(file);
  return status;
}

void legacy_free(void *block);
UNSAFE void give_away(char *OWNED text) { legacy_free(text); }
