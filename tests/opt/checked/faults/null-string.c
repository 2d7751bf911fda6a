#include "case.h"
int main(void) {
  return strlen(PICK(getenv("no such variable"), "")); // fault: null pointer
}
