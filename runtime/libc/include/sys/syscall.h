#ifndef _SYS_SYSCALL_H
#define _SYS_SYSCALL_H

#if defined __x86_64__
#include <bits/x86_64/syscall.h>
#endif

#endif
