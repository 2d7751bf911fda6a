#include "case.h"
struct node { struct node *next; };
int main(void) {
  struct node *node = malloc(sizeof *node); // fault: memory leak
  node->next = node;
  PICK(, free(node));
}
