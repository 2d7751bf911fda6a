#include "case.h"
struct node { struct node *next; int value; };
int main(void) {
  struct node *node = malloc(sizeof *node); // allocated
  node->value = 1;
  PICK(, node->next = NULL);
  if (node->next) puts("more"); // fault: uninitialised value
  free(node);
}
