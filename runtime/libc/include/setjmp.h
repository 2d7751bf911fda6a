#ifndef _SETJMP_H
#define _SETJMP_H

#include <bits/cpu.h>

#define __STDC_VERSION_SETJMP_H__ 202311L

typedef struct __jmp_buf_tag {
  __jmp_buf __registers;
  long __has_mask;
  unsigned long long __mask;
} jmp_buf[1];

int setjmp(jmp_buf) __attribute__((__returns_twice__));
void longjmp(jmp_buf, int) __NORETURN;
#define setjmp setjmp

#ifdef __USE_POSIX
typedef jmp_buf sigjmp_buf;
int _setjmp(jmp_buf) __attribute__((__returns_twice__));
int sigsetjmp(sigjmp_buf, int) __attribute__((__returns_twice__));
void _longjmp(jmp_buf, int) __NORETURN;
void siglongjmp(sigjmp_buf, int) __NORETURN;
#endif

#endif
