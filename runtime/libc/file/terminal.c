/* Terminals and pseudo-terminals. The kernel's struct termios is a prefix of ours. */
#include "internal/syscall.h"
#include <fcntl.h>
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TERMINAL_NAME_SIZE = 64 };

int tcgetattr(int terminal, struct termios *settings) {
  struct termios current = {0};
  if (ioctl(terminal, TCGETS, &current) != 0) return -1;
  current.c_ispeed = current.c_ospeed = cfgetospeed(&current);
  *settings = current;
  return 0;
}

int tcsetattr(int terminal, int when, const struct termios *settings) {
  return when < TCSANOW || when > TCSAFLUSH ? FAIL(EINVAL)
                                            : ioctl(terminal, TCSETS + when, settings);
}

int isatty(int descriptor) {
  struct termios settings;
  return ioctl(descriptor, TCGETS, &settings) == 0;
}

int tcdrain(int terminal) {
  return BLOCKING_SYSCALL(ioctl, terminal, TCSBRK, (void *)1);
}

int tcflow(int terminal, int action) {
  return ioctl(terminal, TCXONC, (long)action);
}

int tcflush(int terminal, int queue) {
  return ioctl(terminal, TCFLSH, (long)queue);
}

int tcsendbreak(int terminal, int duration) {
  return SYSCALL(ioctl, terminal, TCSBRK, 0);
}

pid_t tcgetsid(int terminal) {
  pid_t session;
  return ioctl(terminal, TIOCGSID, &session) ? -1 : session;
}

pid_t tcgetpgrp(int terminal) {
  pid_t group;
  return ioctl(terminal, TIOCGPGRP, &group) ? -1 : group;
}

int tcsetpgrp(int terminal, pid_t group) {
  return ioctl(terminal, TIOCSPGRP, &group);
}

speed_t cfgetospeed(const struct termios *settings) {
  return settings->c_cflag & CBAUD;
}

ALIAS(cfgetispeed, cfgetospeed);

int cfsetospeed(struct termios *settings, speed_t speed) {
  if (speed & ~CBAUD) return FAIL(EINVAL);
  settings->c_cflag = (settings->c_cflag & ~CBAUD) | speed;
  settings->c_ispeed = settings->c_ospeed = speed;
  return 0;
}

ALIAS(cfsetspeed, cfsetospeed);

int cfsetispeed(struct termios *settings, speed_t speed) {
  return speed ? cfsetospeed(settings, speed) : 0;
}

void cfmakeraw(struct termios *settings) {
  settings->c_iflag &= ~(IGNBRK | BRKINT | PARMRK | ISTRIP | INLCR | IGNCR | ICRNL | IXON);
  settings->c_oflag &= ~OPOST;
  settings->c_lflag &= ~(ECHO | ECHONL | ICANON | ISIG | IEXTEN);
  settings->c_cflag = (settings->c_cflag & ~(CSIZE | PARENB)) | CS8;
  settings->c_cc[VMIN] = 1;
  settings->c_cc[VTIME] = 0;
}

int ttyname_r(int terminal, char *name, size_t size) {
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", terminal);
  ssize_t length = isatty(terminal) ? readlink(path, name, size) : -1;
  if (length < 0) return errno;
  if ((size_t)length == size) return ERANGE;
  name[length] = 0;
  return 0;
}

char *ttyname(int terminal) {
  static char name[TERMINAL_NAME_SIZE];
  int error = ttyname_r(terminal, name, sizeof name);
  return error ? FAIL_NULL(error) : name;
}

char *ctermid(char *name) {
  return name ? strcpy(name, "/dev/tty") : "/dev/tty";
}

int posix_openpt(int flags) {
  return open("/dev/ptmx", flags);
}

int unlockpt(int master) {
  return ioctl(master, TIOCSPTLCK, &(int){0});
}

/* The kernel has already set the permissions. */
int grantpt(int master) {
  return ioctl(master, TIOCGPTN, &(int){0});
}

int ptsname_r(int master, char *name, size_t size) {
  int number;
  if (ioctl(master, TIOCGPTN, &number) != 0) return errno;
  return (size_t)snprintf(name, size, "/dev/pts/%d", number) < size ? 0 : ERANGE;
}

char *ptsname(int master) {
  static char name[TERMINAL_NAME_SIZE];
  int error = ptsname_r(master, name, sizeof name);
  return error ? FAIL_NULL(error) : name;
}

int openpty(int *master, int *slave, char *name, const struct termios *settings,
            const struct winsize *size) {
  char path[TERMINAL_NAME_SIZE];
  if ((*master = posix_openpt(O_RDWR | O_NOCTTY)) < 0) return -1;
  if (unlockpt(*master) || ptsname_r(*master, path, sizeof path) ||
      (*slave = open(path, O_RDWR | O_NOCTTY)) < 0) {
    KERNEL(close, *master);
    return -1;
  }
  if (name) strcpy(name, path);
  if (settings) tcsetattr(*slave, TCSANOW, settings);
  if (size) ioctl(*slave, TIOCSWINSZ, size);
  return 0;
}

int login_tty(int terminal) {
  setsid();
  if (ioctl(terminal, TIOCSCTTY, 0) != 0) return -1;
  for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++) dup2(terminal, descriptor);
  return terminal > STDERR_FILENO ? close(terminal) : 0;
}

pid_t forkpty(int *master, char *name, const struct termios *settings, const struct winsize *size) {
  int slave;
  if (openpty(master, &slave, name, settings, size) != 0) return -1;
  pid_t child = fork();
  if (child <= 0) KERNEL(close, *master);
  if (child != 0)
    KERNEL(close, slave);
  else if (login_tty(slave) != 0)
    _exit(1);
  return child;
}

char *getpass(const char *prompt) {
  static char *line;
  static size_t capacity;
  FILE *terminal = fopen("/dev/tty", "r+e"), *input = terminal ? terminal : stdin,
       *output = terminal ? terminal : stderr;
  struct termios settings, quiet;
  bool is_terminal = tcgetattr(fileno(input), &settings) == 0;
  if (is_terminal) {
    quiet = settings;
    quiet.c_lflag &= ~(ECHO | ISIG);
    tcsetattr(fileno(input), TCSAFLUSH, &quiet);
  }
  fputs(prompt, output);
  fflush(output);
  ssize_t length = getline(&line, &capacity, input);
  if (line) line[length < 0 ? 0 : strcspn(line, "\n")] = 0;
  if (is_terminal) {
    fputc('\n', output);
    tcsetattr(fileno(input), TCSAFLUSH, &settings);
  }
  if (terminal) fclose(terminal);
  return line;
}
