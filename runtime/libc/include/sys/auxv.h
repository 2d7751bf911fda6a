#ifndef _SYS_AUXV_H
#define _SYS_AUXV_H

#include <elf.h>

#endif
