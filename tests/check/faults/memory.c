#include <stdlib.h>
#include <string.h>

int unknown(void);
void keep(void *pointer);
void show(const char *text);

struct pair { char *first, *second; int count; };

void leaks_on_one_path(int fails) {
  char *text = malloc(8);
  if (fails) return; // leak
  free(text);
}

void leaks_when_overwritten(void) {
  char *text = malloc(8);
  text = malloc(16); // leak
  free(text);
}

void leaks_each_turn(int count) {
  while (count--) {
    char *text = strdup("x");
    if (text) show(text);
  } // leak
}

void leaks_a_member(void) {
  struct pair *pair = malloc(sizeof *pair);
  if (!pair) return;
  pair->first = malloc(8);
  free(pair); // leak
}

char *leaks_when_resizing_fails(void) {
  char *text = malloc(8);
  if (!text) return NULL;
  text = realloc(text, 16); // leak
  return text;
}

void exits_when_resizing_fails(void) {
  char *text = malloc(8);
  text = realloc(text, 16);
  if (!text) exit(1);
  free(text);
}

void hands_over(void) { keep(malloc(8)); }

int uses_after_free(int *number) {
  free(number);
  return *number; // use-after-free
}

void uses_after_resizing(char *text) {
  char *larger = realloc(text, 64);
  if (!larger) return;
  text[0] = 0; // use-after-free
  free(larger);
}

struct node { struct node *next; };

void frees_a_list_wrongly(struct node *node) {
  for (; node; node = node->next) free(node); // use-after-free
}

void frees_a_list(struct node *node) {
  for (struct node *next; node; node = next) next = node->next, free(node);
}

void frees_twice_through_an_alias(char *text) {
  char *alias = text;
  free(text);
  free(alias); // double-free
}

void frees_the_stack(void) {
  char buffer[8], *text = buffer;
  free(text); // invalid-free
}

void frees_only_the_heap(size_t size) {
  char buffer[8], *text = size > 8 ? malloc(size) : buffer;
  if (text != buffer) free(text);
}

void follows_null(int flag, int *given) {
  int *number = NULL;
  if (flag) number = given;
  *number = 1; // null-dereference
}

int follows_what_it_found_null(struct pair *pair) {
  if (!pair) show("missing");
  return pair->count; // null-dereference
}

void does_not_check(void) {
  char *text = malloc(8);
  strcpy(text, "x"); // unchecked-allocation
  free(text);
}

void repeats_a_test_after_a_call(struct pair *pair) {
  char *text = NULL;
  if (pair->count & 4) text = malloc(8);
  keep(pair);
  if (pair->count & 4) free(text);
}

void guards_by_another_argument(int *numbers, int count) {
  if (!numbers) show("none");
  for (int index = 0; index < count; index++) numbers[index] = 0;
}

int covers_every_case(int kind, int *a, int *b) {
  int *chosen = NULL;
  switch (kind) {
    case 0: chosen = a; break;
    case 1: chosen = b; break;
  }
  return *chosen;
}

int *returns_a_local(void) {
  int number = 1, *pointer = &number;
  return pointer; // dangling-pointer
}

int *remembered;
void leaves_a_local_in_a_global(void) {
  int number = 1;
  remembered = &number;
} // dangling-pointer

int outlives_a_block(void) {
  int *pointer;
  {
    int number = unknown();
    pointer = &number;
  }
  return *pointer; // dangling-pointer
}

static void release(char **text) { free(*text); }

void cleans_up(void) {
  __attribute__((cleanup(release))) char *text = malloc(8);
  char *other = malloc(8);
  _Defer free(other);
  if (unknown()) return;
}

void frees_every_element(void) {
  char *texts[3];
  for (int index = 0; index < 3; index++) texts[index] = malloc(4);
  for (int index = 2; index >= 0; index--) free(texts[index]);
}

_Complex double copies_a_complex_number(_Complex double *number) { return *number; }
