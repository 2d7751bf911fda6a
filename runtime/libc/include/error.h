#ifndef _ERROR_H
#define _ERROR_H

#include <features.h>

extern unsigned error_message_count;

#endif
