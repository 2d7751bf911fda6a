/* Reading clocks, sleeping and timers. */
#include "internal/syscall.h"
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <unistd.h>

typedef int clock_reader(clockid_t clock, struct timespec *now);

static int read_clock_in_kernel(clockid_t clock, struct timespec *now) {
  return KERNEL(clock_gettime, clock, now);
}

#ifdef __linux__
/* The vDSO is a small library that the kernel maps whole into every process; its functions read the
 * clocks without a system call. */
static clock_reader *find_clock_reader(void) {
  int saved_errno = errno;
  uintptr_t image = getauxval(AT_SYSINFO_EHDR);
  errno = saved_errno;
  const Elf64_Ehdr *header = (const void *)image;
  for (int index = 0; header && index < header->e_shnum; index++) {
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff), *table = &sections[index];
    if (table->sh_type != SHT_DYNSYM) continue;
    const char *names = (const char *)image + sections[table->sh_link].sh_offset;
    const Elf64_Sym *symbol = (const void *)(image + table->sh_offset);
    for (size_t left = table->sh_size / sizeof *symbol; left > 0; left--, symbol++) {
      if (strcmp(names + symbol->st_name, CPU_VDSO_CLOCK_GETTIME) == 0)
        return (clock_reader *)(image + symbol->st_value - table->sh_addr + table->sh_offset);
    }
  }
  return read_clock_in_kernel;
}
#else
static clock_reader *find_clock_reader(void) {
  return read_clock_in_kernel;
}
#endif

int clock_gettime(clockid_t clock, struct timespec *now) {
  static clock_reader *reader;
  if (UNLIKELY(!reader)) reader = find_clock_reader();
  int result = reader(clock, now);
  return result ? __syscall_result(result) : 0;
}

int clock_getres(clockid_t clock, struct timespec *resolution) {
  return SYSCALL(clock_getres, clock, resolution);
}

int clock_settime(clockid_t clock, const struct timespec *now) {
  return SYSCALL(clock_settime, clock, now);
}

/* The kernel's encoding of a process's processor-time clock. */
int clock_getcpuclockid(pid_t process, clockid_t *clock) {
  *clock = ~process * 8 + 2;
  return KERNEL(clock_getres, *clock, 0) ? ESRCH : 0;
}

time_t time(time_t *result) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  if (result) *result = now.tv_sec;
  return now.tv_sec;
}

clock_t clock(void) {
  struct timespec now;
  return clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now)
             ? -1
             : now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / 1000;
}

/* The time bases are numbered as the clocks are, plus one. */
int timespec_get(struct timespec *now, int base) {
  return base >= TIME_UTC && base <= TIME_THREAD_ACTIVE && clock_gettime(base - 1, now) == 0 ? base
                                                                                             : 0;
}

int timespec_getres(struct timespec *resolution, int base) {
  return base >= TIME_UTC && base <= TIME_THREAD_ACTIVE && clock_getres(base - 1, resolution) == 0
             ? base
             : 0;
}

int gettimeofday(struct timeval *result, void *zone) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  if (result) *result = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
  return zone ? SYSCALL(gettimeofday, 0, zone) : 0;
}

int settimeofday(const struct timeval *now, const struct timezone *zone) {
  return SYSCALL(settimeofday, now, zone);
}

int ftime(struct timeb *result) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  *result = (struct timeb){.time = now.tv_sec, .millitm = now.tv_nsec / 1000000};
  return 0;
}

clock_t times(struct tms *usage) {
  return KERNEL(times, usage);
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                    struct timespec *remaining) {
  return -BLOCKING_KERNEL(clock_nanosleep, clock, flags, time, remaining);
}

int nanosleep(const struct timespec *duration, struct timespec *remaining) {
  return __syscall_result(-clock_nanosleep(CLOCK_REALTIME, 0, duration, remaining));
}

unsigned sleep(unsigned seconds) {
  struct timespec time = {seconds, 0};
  return nanosleep(&time, &time) ? time.tv_sec : 0;
}

int usleep(useconds_t duration) {
  return nanosleep(&(struct timespec){duration / 1000000, duration % 1000000 * 1000}, NULL);
}

int getitimer(int which, struct itimerval *value) {
  return SYSCALL(getitimer, which, value);
}

int setitimer(int which, const struct itimerval *value, struct itimerval *previous) {
  return SYSCALL(setitimer, which, value, previous);
}

unsigned alarm(unsigned seconds) {
  struct itimerval previous;
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = seconds}, &previous);
  struct timeval left = previous.it_value;
  return left.tv_sec + (left.tv_usec >= (left.tv_sec ? 500000 : 1));
}

useconds_t ualarm(useconds_t delay, useconds_t interval) {
  struct itimerval previous;
  if (setitimer(ITIMER_REAL, &(struct itimerval){{0, interval}, {0, delay}}, &previous)) return -1;
  return previous.it_value.tv_sec * 1000000 + previous.it_value.tv_usec;
}

int timer_create(clockid_t clock, struct sigevent *event, timer_t *timer) {
  int id;
  if (SYSCALL(timer_create, clock, event, &id)) return -1;
  *timer = (timer_t)(intptr_t)id;
  return 0;
}

int timer_delete(timer_t timer) {
  return SYSCALL(timer_delete, timer);
}

int timer_settime(timer_t timer, int flags, const struct itimerspec *value,
                  struct itimerspec *previous) {
  return SYSCALL(timer_settime, timer, flags, value, previous);
}

int timer_gettime(timer_t timer, struct itimerspec *value) {
  return SYSCALL(timer_gettime, timer, value);
}

int timer_getoverrun(timer_t timer) {
  return SYSCALL(timer_getoverrun, timer);
}

int timerfd_create(int clock, int flags) {
  return SYSCALL(timerfd_create, clock, flags);
}

int timerfd_settime(int timer, int flags, const struct itimerspec *value,
                    struct itimerspec *previous) {
  return SYSCALL(timerfd_settime, timer, flags, value, previous);
}

int timerfd_gettime(int timer, struct itimerspec *value) {
  return SYSCALL(timerfd_gettime, timer, value);
}
