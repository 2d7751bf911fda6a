#ifndef _SEARCH_H
#define _SEARCH_H

#include <bits/types.h>

typedef enum { FIND, ENTER } ACTION;

typedef enum { preorder, postorder, endorder, leaf } VISIT;

typedef struct entry {
  char *key;
  void *data;
} ENTRY;

#ifdef __USE_GNU
#endif

#endif
