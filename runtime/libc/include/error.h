#ifndef _ERROR_H
#define _ERROR_H

#include <features.h>

extern unsigned error_message_count;

void error(int, int, const char *, ...) __PRINTF_FORMAT(3, 4);
void error_at_line(int, int, const char *, unsigned, const char *, ...) __PRINTF_FORMAT(5, 6);

#endif
