#include <stdio.h>

extern int shared;
extern const int constants[];
extern __thread int visible;
int callReplaceable(void), bump(void), indirect(void), callIndirect(void);
void *addressOfBump(void);

int replaceable(void) { return 2; }
int fromProgram(void) { return 100; }

int main(int argumentCount, char **arguments) {
  shared++;
  visible++;
  int sum = bump();
  printf("%d %d %d %d\n", sum, shared, visible, constants[argumentCount]);
  printf("%d %d %d %d\n", callReplaceable(), addressOfBump() == (void *)bump, indirect(), callIndirect());
  return 0;
}
