// Each function takes more stack than a small one has, and uses only the far end of it, which lies in
// other memory beyond the guard page. Prints whether the guard stopped it.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, SMALL = 16 * PAGE, ROOMY = 64 * PAGE, NEEDED = 20 * PAGE + 40 };

static sigjmp_buf stopped;
static volatile int size = NEEDED, sum;

__attribute__((noipa)) static int use(char *low) { return *low = 1; }

static void fixed(void) { char array[NEEDED]; sum += use(array); }
static void aligned(void) { _Alignas(256) char array[NEEDED]; sum += use(array); }
static void variable(void) { char array[size]; sum += use(array); }
static void few_bytes(void) { sum += use(__builtin_alloca(size - NEEDED + 1)); }

static void on_fault(int number) { siglongjmp(stopped, 1); }

static char run(void (*function)(void), size_t stack_size) {
  char *memory = mmap(NULL, 2 * ROOMY, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + ROOMY - PAGE, PAGE, PROT_NONE);
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = (stack_t){.ss_sp = memory + ROOMY, .ss_size = stack_size};
  callee.uc_link = &caller;
  makecontext(&callee, function, 0);
  if (sigsetjmp(stopped, 1)) return 'x';
  swapcontext(&caller, &callee);
  return '.';
}

int main(void) {
  static char spare[ROOMY];
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, NULL);
  void (*functions[])(void) = {fixed, aligned, variable, few_bytes};
  for (int index = 0; index < 4; index++)
    printf("%c%c ", run(functions[index], ROOMY), run(functions[index], SMALL));
  printf("%d", sum);
}
