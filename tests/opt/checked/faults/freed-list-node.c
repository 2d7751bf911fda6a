#include "case.h"
struct node { struct node *next; };
int main(void) {
  struct node *list = calloc(1, sizeof *list); // allocated
  for (struct node *next; list; list = PICK(list->next, next)) { // fault: use after free
    next = list->next;
    free(list); // freed
  }
}
