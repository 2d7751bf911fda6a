#include "case.h"
#include <unistd.h>
int main(void) {
  char *room = malloc(16); // allocated
  read(0, room, PICK(17, 16)); // fault: heap out of bounds
  free(room);
}
