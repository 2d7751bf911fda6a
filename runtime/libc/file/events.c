/* Waiting for descriptors and other events. */
#include "internal/syscall.h"
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/select.h>
#include <unistd.h>

/* The kernel changes the timeouts of ppoll and pselect, so it gets a copy. */
#define COPY_OF(timeout) ((timeout) ? (struct timespec[]){*(timeout)} : NULL)

int ppoll(struct pollfd *watched, nfds_t count, const struct timespec *timeout,
          const sigset_t *mask) {
  return BLOCKING_SYSCALL(ppoll, watched, count, COPY_OF(timeout), mask, KERNEL_SIGSET_SIZE);
}

int poll(struct pollfd *watched, nfds_t count, int milliseconds) {
  struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000};
  return ppoll(watched, count, milliseconds < 0 ? NULL : &timeout, NULL);
}

int pselect(int count, fd_set *readable, fd_set *writable, fd_set *exceptional,
            const struct timespec *timeout, const sigset_t *mask) {
  uintptr_t mask_and_size[] = {(uintptr_t)mask, KERNEL_SIGSET_SIZE};
  return BLOCKING_SYSCALL(pselect6, count, readable, writable, exceptional, COPY_OF(timeout),
                          mask_and_size);
}

int select(int count, fd_set *readable, fd_set *writable, fd_set *exceptional,
           struct timeval *timeout) {
  if (!timeout) return pselect(count, readable, writable, exceptional, NULL, NULL);
  struct timespec left = {timeout->tv_sec + timeout->tv_usec / 1000000,
                          timeout->tv_usec % 1000000 * 1000};
  int ready = BLOCKING_SYSCALL(pselect6, count, readable, writable, exceptional, &left, NULL);
  *timeout = (struct timeval){left.tv_sec, left.tv_nsec / 1000};
  return ready;
}

int epoll_create1(int flags) {
  return SYSCALL(epoll_create1, flags);
}

int epoll_create(int size) {
  return size <= 0 ? FAIL(EINVAL) : epoll_create1(0);
}

int epoll_ctl(int poller, int operation, int descriptor, struct epoll_event *event) {
  return SYSCALL(epoll_ctl, poller, operation, descriptor, event);
}

int epoll_pwait(int poller, struct epoll_event *events, int capacity, int milliseconds,
                const sigset_t *mask) {
  return BLOCKING_SYSCALL(epoll_pwait, poller, events, capacity, milliseconds, mask,
                          KERNEL_SIGSET_SIZE);
}

int epoll_wait(int poller, struct epoll_event *events, int capacity, int milliseconds) {
  return epoll_pwait(poller, events, capacity, milliseconds, NULL);
}

int eventfd(unsigned value, int flags) {
  return SYSCALL(eventfd2, value, flags);
}

int eventfd_read(int descriptor, eventfd_t *value) {
  return read(descriptor, value, sizeof *value) < 0 ? -1 : 0;
}

int eventfd_write(int descriptor, eventfd_t value) {
  return write(descriptor, &value, sizeof value) < 0 ? -1 : 0;
}

int inotify_init1(int flags) {
  return SYSCALL(inotify_init1, flags);
}

int inotify_init(void) {
  return inotify_init1(0);
}

int inotify_add_watch(int notifier, const char *path, uint32_t events) {
  return SYSCALL(inotify_add_watch, notifier, path, events);
}

int inotify_rm_watch(int notifier, int watch) {
  return SYSCALL(inotify_rm_watch, notifier, watch);
}
