#include "../check.h"
#include <assert.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int stage;

__attribute__((constructor)) static void construct(void) {
  stage = 1;
}

__attribute__((destructor)) static void destruct(void) {
  if (stage == 2) printf("destructor");
}

/* Runs the function in a child, and returns its status. */
static int run_child(void (*function)(void), char *output) {
  int ends[2], status;
  CHECK(pipe(ends) == 0);
  pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], 1);
    dup2(ends[1], 2);
    function();
  }
  close(ends[1]);
  CHECK(waitpid(child, &status, 0) == child);
  output[read(ends[0], output, 999)] = 0;
  return status;
}

static void say_first(void) {
  printf("first ");
}

static void say_dot(void) {
  putchar('.');
}

static void exit_with_handlers(void) {
  stage = 2;
  atexit(say_first);
  for (int count = 0; count < 40; count++) atexit(say_dot);
  exit(3);
}

static void fail_assertion(void) {
  signal(SIGABRT, SIG_IGN);
  assert(stage == 99);
}

static void run_script(void) {
  setenv("PATH", "/none::/bin", 1);
  execlp("script", "script", "argument", NULL);
}

static void programs_end_as_they_should(void) {
  char output[1000];
  CHECK(run_child(exit_with_handlers, output) == 3 << 8);
  CHECK_TEXT(output + 39, ".first destructor");
  CHECK(WTERMSIG(run_child(fail_assertion, output)) == SIGABRT &&
        strstr(output, "Assertion `stage == 99' failed."));
  int script = creat("script", 0755);
  CHECK(dprintf(script, "echo $1\n") == 8 && close(script) == 0 &&
        run_child(run_script, output) == 0);
  CHECK_TEXT(output, "argument\n");
}

static void commands_run_with_the_environment(void) {
  CHECK(setenv("GREETING", "hello", 1) == 0 && setenv("GREETING", "no", 0) == 0 &&
        putenv("CODE=7") == 0);
  CHECK(WEXITSTATUS(system("exit $CODE")) == 7 && unsetenv("CODE") == 0 && !getenv("CODE"));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, "spawned", O_WRONLY | O_CREAT, 0600);
  pid_t child;
  char *arguments[] = {"sh", "-c", "echo $GREETING", NULL}, line[16];
  CHECK(posix_spawnp(&child, "sh", &actions, NULL, arguments, environ) == 0 && wait(NULL) == child);
  /* qemu makes a fork of the clone that shares memory, so the error cannot come back. */
#ifdef __x86_64__
  CHECK(posix_spawn(&child, "/none", NULL, NULL, arguments, environ) == ENOENT);
#endif
  FILE *reader = popen("cat spawned; exit 2", "r");
  CHECK_TEXT(fgets(line, sizeof line, reader), "hello\n");
  CHECK(pclose(reader) == 2 << 8);
  if ((child = vfork()) == 0) _exit(0);
  CHECK(wait(NULL) == child);
}

static sigjmp_buf recovery;
static volatile int received;

static void record(int number, siginfo_t *information, void *context) {
  received = information->si_value.sival_int;
}

static void recover(int number) {
  siglongjmp(recovery, number);
}

static void signals_are_delivered_when_unblocked(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  CHECK(sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = record, .sa_flags = SA_SIGINFO},
                  NULL) == 0);
  sigprocmask(SIG_BLOCK, &set, NULL);
  CHECK(sigqueue(getpid(), SIGUSR1, (union sigval){42}) == 0 && received == 0);
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  CHECK(received == 42 && signal(SIGKILL, recover) == SIG_ERR);
  signal(SIGALRM, recover);
  if (sigsetjmp(recovery, 1) == 0) {
    ualarm(1000, 0);
    for (;;) pause();
  }
  CHECK(sigprocmask(SIG_BLOCK, NULL, &set) == 0 && !sigismember(&set, SIGALRM));
}

static void clocks_agree(void) {
  struct timespec before, after;
  struct timeval now;
  CHECK(clock_gettime(CLOCK_MONOTONIC, &before) == 0 && usleep(2000) == 0 &&
        clock_gettime(CLOCK_MONOTONIC, &after) == 0);
  CHECK((after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec >= 2000000);
  CHECK(gettimeofday(&now, NULL) == 0 && labs(time(NULL) - now.tv_sec) < 100);
  CHECK_FAILS(clock_gettime(99, &after), EINVAL);
  setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1);
  struct tm skipped = {
      .tm_year = 124, .tm_mon = 2, .tm_mday = 10, .tm_hour = 2, .tm_min = 30, .tm_isdst = -1};
  CHECK(mktime(&skipped) == 1710055800 && skipped.tm_hour == 3 && timezone == 18000 && daylight);
  struct tm repeated = {.tm_year = 124, .tm_mon = 10, .tm_mday = 3, .tm_hour = 1, .tm_isdst = 0};
  CHECK(mktime(&repeated) == 1730613600);
}

static int chosen(void) {
  return 5;
}

static void *choose(void) {
  return chosen;
}

int indirect(void) __attribute__((ifunc("choose")));

int main(void) {
  CHECK(stage == 1 && indirect() == 5);
  programs_end_as_they_should();
  commands_run_with_the_environment();
  signals_are_delivered_when_unblocked();
  clocks_agree();
}
