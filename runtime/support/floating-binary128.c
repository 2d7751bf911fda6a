#include "support.h"

typedef _Float128 Real;
typedef _Complex _Float128 Complex;
#define LARGEST __FLT128_MAX__
#define SMALLEST __FLT128_MIN__
#define EPSILON __FLT128_EPSILON__
#define MULTIPLY __multc3
#define DIVIDE __divtc3
#define POWER __powitf2

#include "floating.h"
