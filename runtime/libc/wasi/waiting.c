/* Clocks, and waiting for them or for descriptors. Nothing interrupts a wait. */
#include "internal/syscall.h"
#include "wasi/imports.h"
#include <poll.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

enum { NANOSECONDS = 1000000000, TICKS_PER_SECOND = 100, DESCRIPTOR_LIMIT = 4096 };

/* WASI numbers its four clocks as Linux does. */
static int wasi_clock(clockid_t clock) {
  if (clock == CLOCK_REALTIME_COARSE) return CLOCK_REALTIME;
  bool is_monotonic =
      clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_BOOTTIME;
  return is_monotonic ? CLOCK_MONOTONIC : clock;
}

static long store_time(uint64_t time, struct timespec *result) {
  if (result) *result = (struct timespec){time / NANOSECONDS, time % NANOSECONDS};
  return 0;
}

static uint64_t read_clock(clockid_t clock) {
  uint64_t now = 0;
  __wasi_clock_time_get(wasi_clock(clock), 1, &now);
  return now;
}

long __system_clock_gettime(clockid_t clock, struct timespec *result) {
  uint64_t now;
  return WASI(clock_time_get, wasi_clock(clock), 1, &now) ?: store_time(now, result);
}

long __system_clock_getres(clockid_t clock, struct timespec *result) {
  uint64_t resolution;
  return WASI(clock_res_get, wasi_clock(clock), &resolution) ?: store_time(resolution, result);
}

/* Only the obsolete time zone is asked for this way. */
long __system_gettimeofday(void *time, void *zone) {
  memset(zone, 0, sizeof(struct timezone));
  return 0;
}

long __system_times(struct tms *usage) {
  uint64_t tick = NANOSECONDS / TICKS_PER_SECOND;
  if (usage) *usage = (struct tms){.tms_utime = read_clock(CLOCK_PROCESS_CPUTIME_ID) / tick};
  return read_clock(CLOCK_MONOTONIC) / tick;
}

long __system_getrusage(int who, struct rusage *usage) {
  uint64_t used = who == RUSAGE_CHILDREN ? 0 : read_clock(CLOCK_PROCESS_CPUTIME_ID);
  *usage = (struct rusage){.ru_utime = {used / NANOSECONDS, used % NANOSECONDS / 1000},
                           .ru_maxrss = __builtin_wasm_memory_size(0) * (WASM_PAGE_SIZE >> 10)};
  return 0;
}

static bool is_valid(const struct timespec *time) {
  return time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < NANOSECONDS;
}

static uint64_t to_nanoseconds(const struct timespec *time) {
  return MIN(time->tv_sec, INT64_MAX / NANOSECONDS - 1) * NANOSECONDS + time->tv_nsec;
}

static struct wasi_subscription timer(uint64_t duration) {
  return (struct wasi_subscription){
      .type = WASI_CLOCK_EVENT, .source = CLOCK_MONOTONIC, .timeout = duration};
}

/* Hosts count in milliseconds, and may wake early. */
long __system_clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                              struct timespec *remaining) {
  if (!is_valid(time)) return -EINVAL;
  if (!(flags & TIMER_ABSTIME)) clock = CLOCK_MONOTONIC;
  uint64_t end = to_nanoseconds(time) + (flags & TIMER_ABSTIME ? 0 : read_clock(clock));
  for (uint64_t now; (now = read_clock(clock)) < end;) {
    struct wasi_subscription wanted = timer(end - now);
    long count = WASI_COUNT(poll_oneoff, &wanted, &(struct wasi_event){0}, 1);
    if (count < 0) return count;
  }
  return 0;
}

/* Settles what needs no waiting, and returns whether the host must be asked. */
static bool prepare(struct pollfd *watched) {
  struct wasi_descriptor about;
  watched->revents = 0;
  if (watched->fd < 0) return false;
  if (__wasi_fd_fdstat_get(watched->fd, &about) != 0)
    watched->revents = POLLNVAL;
  else if (about.type == WASI_REGULAR_FILE || about.type == WASI_FOLDER ||
           (about.type == WASI_CHARACTER_DEVICE && about.rights & WASI_MAY_SEEK))
    watched->revents = watched->events & (POLLIN | POLLRDNORM | POLLOUT | POLLWRNORM);
  else
    return true;
  return false;
}

static int events_of(int type) {
  return type == WASI_READ_EVENT ? POLLIN | POLLRDNORM : POLLOUT | POLLWRNORM;
}

static long count_ready(const struct pollfd *watched, size_t count) {
  long ready = 0;
  for (size_t index = 0; index < count; index++) ready += watched[index].revents != 0;
  return ready;
}

long __system_ppoll(struct pollfd *watched, size_t count, const struct timespec *timeout,
                    const void *mask, size_t mask_size) {
  if (count > DESCRIPTOR_LIMIT || (timeout && !is_valid(timeout))) return -EINVAL;
  struct wasi_subscription wanted[2 * count + 1];
  size_t length = 0;
  for (size_t index = 0; index < count; index++) {
    if (!prepare(&watched[index])) continue;
    for (int type = WASI_READ_EVENT; type <= WASI_WRITE_EVENT; type++) {
      if (watched[index].events & events_of(type))
        wanted[length++] = (struct wasi_subscription){index, type, watched[index].fd};
    }
  }
  long ready = count_ready(watched, count);
  if (length == 0 && !ready && !timeout)
    __die("the program waits for something that cannot happen");
  if (length == 0) return ready ?: __system_clock_nanosleep(CLOCK_MONOTONIC, 0, timeout, NULL);
  if (ready || timeout) wanted[length++] = timer(ready ? 0 : to_nanoseconds(timeout));

  struct wasi_event events[length];
  long happened = WASI_COUNT(poll_oneoff, wanted, events, length);
  for (const struct wasi_event *event = events; event < events + MAX(happened, 0); event++) {
    if (event->type == WASI_CLOCK_EVENT) continue;
    struct pollfd *one = &watched[event->tag];
    one->revents |= event->error ? POLLERR : one->events & events_of(event->type);
    if (event->flags & WASI_HUNG_UP) one->revents |= POLLHUP;
  }
  return happened < 0 ? happened : count_ready(watched, count);
}

static bool is_in(const fd_set *set, int descriptor) {
  return set && FD_ISSET(descriptor, set);
}

/* Returns whether the descriptor is still in the set. */
static bool keep_if(fd_set *set, int descriptor, bool is_ready) {
  if (set && !is_ready) FD_CLR(descriptor, set);
  return is_in(set, descriptor);
}

long __system_pselect6(int count, void *readable, void *writable, void *exceptional,
                       struct timespec *timeout, const void *mask) {
  if (count < 0 || count > FD_SETSIZE) return -EINVAL;
  struct pollfd watched[count + 1];
  for (int index = 0; index < count; index++) {
    short events = (is_in(readable, index) ? POLLIN : 0) | (is_in(writable, index) ? POLLOUT : 0);
    watched[index] = (struct pollfd){events ? index : -1, events};
  }
  long ready = __system_ppoll(watched, count, timeout, NULL, 0);
  if (ready < 0) return ready;
  if (ready == 0 && timeout) *timeout = (struct timespec){0};
  ready = 0;
  for (int index = 0; index < count; index++) {
    int events = watched[index].revents;
    if (events & POLLNVAL) return -EBADF;
    ready += keep_if(readable, index, events & (POLLIN | POLLHUP | POLLERR));
    ready += keep_if(writable, index, events & (POLLOUT | POLLERR));
    keep_if(exceptional, index, false);
  }
  return ready;
}

/* With one thread, only a deadline ends a wait. */
long __system_futex(int *word, int operation, int value, const struct timespec *deadline,
                    int *other, int bits) {
  enum { FUTEX_COMMAND = 127, FUTEX_WAKE = 1, FUTEX_CLOCK_REALTIME = 256 };

  if ((operation & FUTEX_COMMAND) == FUTEX_WAKE) return 0;
  if (*word != value) return -EAGAIN;
  if (!deadline) __die("deadlock: the only thread waits for another");
  clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  return __system_clock_nanosleep(clock, TIMER_ABSTIME, deadline, NULL) ?: -ETIMEDOUT;
}

long __system_sched_yield(void) {
  return 0;
}
