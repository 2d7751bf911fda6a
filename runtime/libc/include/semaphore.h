#ifndef _SEMAPHORE_H
#define _SEMAPHORE_H

#include <sys/types.h>
#include <time.h>

typedef struct {
  int __value, __shared;
} sem_t;

#define SEM_FAILED ((sem_t *)0)

#endif
