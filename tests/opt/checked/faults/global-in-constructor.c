#include "case.h"
int table[2]; // declared
__attribute__((constructor)) static void start(void) {
  int *volatile first = table;
  first[PICK(2, 1)] = 1; // fault: global out of bounds
}
int main(void) {}
