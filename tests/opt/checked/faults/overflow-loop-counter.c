#include "case.h"
int main(void) {
  for (int i = INT_MAX - 2; PICK(i <= INT_MAX, i < INT_MAX); i++) continue; // fault: signed overflow
}
