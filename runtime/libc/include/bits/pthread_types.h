/* The objects of <pthread.h>. All zeros is each one's default state. */
#ifndef _BITS_PTHREAD_TYPES_H
#define _BITS_PTHREAD_TYPES_H

#include <bits/types.h>

typedef unsigned long pthread_t;
typedef unsigned pthread_key_t;
typedef int pthread_once_t;
typedef volatile int pthread_spinlock_t;

typedef struct {
  size_t __stack_size, __guard_size;
  void *__stack;
  int __detach_state, __inherit, __policy, __priority;
} pthread_attr_t;

typedef struct {
  int __state, __type, __owner;
  unsigned __depth;
} pthread_mutex_t;

typedef struct {
  int __sequence, __waiters, __clock, __shared;
} pthread_cond_t;

typedef struct {
  int __state, __writer, __shared;
} pthread_rwlock_t;

typedef struct {
  pthread_mutex_t __mutex;
  pthread_cond_t __released;
  unsigned __count, __arrived, __round, __inside;
} pthread_barrier_t;

typedef struct {
  int __type, __shared;
} pthread_mutexattr_t;

typedef struct {
  int __clock, __shared;
} pthread_condattr_t;

typedef struct {
  int __shared;
} pthread_rwlockattr_t;

typedef struct {
  int __shared;
} pthread_barrierattr_t;

#endif
