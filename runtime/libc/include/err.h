#ifndef _ERR_H
#define _ERR_H

#include <features.h>

#define __need___va_list
#include <stdarg.h>

void err(int, const char *, ...) __NORETURN;
void errx(int, const char *, ...) __NORETURN;
void verr(int, const char *, __gnuc_va_list) __NORETURN;
void verrx(int, const char *, __gnuc_va_list) __NORETURN;
void warn(const char *, ...) __PRINTF_FORMAT(1, 2);
void warnx(const char *, ...) __PRINTF_FORMAT(1, 2);
void vwarn(const char *, __gnuc_va_list) __PRINTF_FORMAT(1, 0);
void vwarnx(const char *, __gnuc_va_list) __PRINTF_FORMAT(1, 0);

#endif
