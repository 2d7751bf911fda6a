#include "support.h"

typedef float Real;
typedef _Complex float Complex;
#define WIDER double
#define LARGEST __FLT_MAX__
#define MULTIPLY __mulsc3
#define DIVIDE __divsc3
#define POWER __powisf2

#include "floating.h"
