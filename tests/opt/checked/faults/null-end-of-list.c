#include "case.h"
struct node { struct node *next; } last, first = {&last};
int main(void) {
  for (struct node *node = &first; PICK(1, node);) node = node->next; // fault: null pointer
}
