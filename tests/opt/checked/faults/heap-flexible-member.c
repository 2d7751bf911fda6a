#include "case.h"
struct list { int count; int items[]; };
int main(void) {
  struct list *list = malloc(sizeof *list + PICK(2, 3) * sizeof(int)); // allocated
  list->items[2] = 1; // fault: heap out of bounds
  free(list);
}
