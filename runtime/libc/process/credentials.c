/* Changing the user and groups. Linux keeps credentials for each thread, but a program that gives
 * up its privileges means all of them. So each other thread is signalled in turn, and repeats the
 * call. */
#include "internal/lock.h"
#include "internal/syscall.h"
#include "internal/thread.h"
#include <grp.h>
#include <signal.h>
#include <unistd.h>

static struct {
  long number, arguments[3];
  int is_pending;
} request;

static long perform_request(void) {
  return cpu_syscall(request.number, request.arguments[0], request.arguments[1],
                     request.arguments[2], 0, 0, 0);
}

static void handle_request(int number) {
  if (!ATOMIC_LOAD(&request.is_pending)) return;
  if (perform_request() != 0) __die("a thread could not change its user or group");
  ATOMIC_STORE(&request.is_pending, false);
  __futex_wake(&request.is_pending, 1, 0);
}

static int in_every_thread(long number, long first, long second, long third) {
  HOLD_LOCK(&__thread_list_lock);
  request.number = number;
  request.arguments[0] = first;
  request.arguments[1] = second;
  request.arguments[2] = third;
  if (__syscall_result(perform_request()) != 0) return -1;
  for (struct thread *self = thread_self(), *other = self->next; other != self;
       other = other->next) {
    __set_signal_action(SIGNAL_SET_IDS,
                        &(struct sigaction){.sa_handler = handle_request, .sa_flags = SA_RESTART},
                        NULL);
    ATOMIC_STORE(&request.is_pending, true);
    if (KERNEL(tkill, other->id, SIGNAL_SET_IDS) != 0)
      __die("a thread could not be told to change its user or group");
    while (ATOMIC_LOAD(&request.is_pending)) __futex_wait(&request.is_pending, true, NULL, 0);
  }
  return 0;
}

int setuid(uid_t user) {
  return in_every_thread(SYS_setuid, user, 0, 0);
}

int setgid(gid_t group) {
  return in_every_thread(SYS_setgid, group, 0, 0);
}

int setreuid(uid_t real, uid_t effective) {
  return in_every_thread(SYS_setreuid, real, effective, 0);
}

int setregid(gid_t real, gid_t effective) {
  return in_every_thread(SYS_setregid, real, effective, 0);
}

int setresuid(uid_t real, uid_t effective, uid_t saved) {
  return in_every_thread(SYS_setresuid, real, effective, saved);
}

int setresgid(gid_t real, gid_t effective, gid_t saved) {
  return in_every_thread(SYS_setresgid, real, effective, saved);
}

int seteuid(uid_t user) {
  return setresuid(-1, user, -1);
}

int setegid(gid_t group) {
  return setresgid(-1, group, -1);
}

int setgroups(size_t count, const gid_t *groups) {
  return in_every_thread(SYS_setgroups, count, (long)groups, 0);
}
