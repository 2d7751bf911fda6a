#include <stdio.h>

int main(void) {
  printf("Hello from Quern\n");
  return 0;
}
