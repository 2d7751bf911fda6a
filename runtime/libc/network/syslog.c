/* Messages to the system's log, through its socket. */
#include "internal/lock.h"
#include "internal/syscall.h"
#include "internal/variadic.h"
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>
#include <unistd.h>

static const char *log_name;
static int log_options, log_facility = LOG_USER, log_mask = 0xff;

void openlog(const char *name, int options, int facility) {
  log_name = name;
  log_options = options;
  if (facility) log_facility = facility;
}

void closelog(void) {
  log_name = NULL;
}

int setlogmask(int mask) {
  return mask ? ATOMIC_SWAP(&log_mask, mask) : log_mask;
}

void vsyslog(int priority, const char *format, va_list list) {
  if (!(log_mask & LOG_MASK(LOG_PRI(priority)))) return;
  int saved_errno = errno;
  char message[4096];
  size_t body =
      sprintf(message, "<%d>", priority & LOG_FACMASK ? priority : priority | log_facility);
  body += strftime(message + body, 32, "%b %e %T ",
                   localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
  size_t length =
      body + sprintf(message + body, log_options & LOG_PID ? "%.200s[%d]: " : "%.200s: ",
                     log_name ? log_name : program_invocation_short_name, getpid());
  errno = saved_errno;
  vsnprintf(message + length, sizeof message - length, format, list);
  length = strlen(message);
  if (log_options & LOG_PERROR)
    dprintf(STDERR_FILENO, message[length - 1] == '\n' ? "%s" : "%s\n", message + body);
  static const struct sockaddr_un address = {AF_UNIX, "/dev/log"};
  int connection = KERNEL(socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC);
  if (connection < 0) return;
  KERNEL(sendto, connection, message, length, MSG_NOSIGNAL, &address, sizeof address);
  KERNEL(close, connection);
}

void syslog(int priority, const char *format, ...) {
  CALL_WITH_LIST(format, vsyslog(priority, format, list));
}
