#ifndef _SYS_SYSCALL_H
#define _SYS_SYSCALL_H

#if defined __x86_64__
#include <bits/x86_64/syscall.h>
#endif
#define __NR_futex SYS_futex
#define __NR_getrandom SYS_getrandom
#define __NR_gettid SYS_gettid
#define __NR_memfd_create SYS_memfd_create

#endif
