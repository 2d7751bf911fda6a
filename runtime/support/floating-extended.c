#include "support.h"

#if HAS_X87
typedef long double Real;
typedef _Complex long double Complex;
#define LARGEST __LDBL_MAX__
#define SMALLEST __LDBL_MIN__
#define EPSILON __LDBL_EPSILON__
#define MULTIPLY __mulxc3
#define DIVIDE __divxc3
#define POWER __powixf2

#include "floating.h"
#endif
