/* The functions of <stdbit.h>, for programs that declare them without the header. */
#define __STDC_LINKAGE
#include <stdbit.h>
