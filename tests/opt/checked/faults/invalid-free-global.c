#include "case.h"
int table[4]; // declared
int main(void) {
  free(PICK(table, NULL)); // fault: invalid free
}
