#ifndef _ERR_H
#define _ERR_H

#include <features.h>

#define __need___va_list
#include <stdarg.h>

#endif
