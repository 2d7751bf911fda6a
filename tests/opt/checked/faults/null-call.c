#include "case.h"
static void greet(void) {}
void (*hook)(void) = PICK(NULL, greet);
int main(void) {
  hook(); // fault: null pointer
}
