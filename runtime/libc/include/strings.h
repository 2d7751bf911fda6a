#ifndef _STRINGS_H
#define _STRINGS_H

#include <bits/types.h>

#endif
