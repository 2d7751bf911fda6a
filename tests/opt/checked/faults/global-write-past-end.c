#include "case.h"
int table[6]; // declared
int main(void) {
  for (int i = 0; PICK(i <= 6, i < 6); i++) table[i] = i; // fault: global out of bounds
}
