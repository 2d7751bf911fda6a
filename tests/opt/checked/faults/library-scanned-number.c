#include "case.h"
int main(void) {
  PICK(short, int) number; // declared
  sscanf("12", "%d", (int *)&number); // fault: stack out of bounds
}
