#ifndef _SYS_SYSCALL_H
#define _SYS_SYSCALL_H

#if defined __x86_64__
#include <bits/x86_64/syscall.h>
#elif defined __linux__
#include <bits/generic/syscall.h>
#endif

#endif
