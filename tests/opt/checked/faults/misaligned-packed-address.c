#include "case.h"
struct __attribute__((packed, aligned(4))) record { char tag; int values[2]; } record;
int main(void) {
  int *values = record.values;
  return PICK(values, record.values)[opaque(1)]; // fault: misaligned access
}
