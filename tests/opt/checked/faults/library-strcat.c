#include "case.h"
int main(void) {
  char path[PICK(8, 9)] = "dir/"; // declared
  strcat(path, "file"); // fault: stack out of bounds
}
