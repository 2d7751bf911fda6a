#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H

#include <bits/wait.h>
#include <signal.h>
#include <sys/types.h>

typedef enum { P_ALL, P_PID, P_PGID, P_PIDFD } idtype_t;
struct rusage;
#define WAIT_ANY (-1)

#ifdef __USE_POSIX
#endif

#endif
