#include "support.h"

typedef double Real;
typedef _Complex double Complex;
#define LARGEST __DBL_MAX__
#define SMALLEST __DBL_MIN__
#define EPSILON __DBL_EPSILON__
#define MULTIPLY __muldc3
#define DIVIDE __divdc3
#define POWER __powidf2

#include "floating.h"
