/* The steps in the life of a thread that cannot be written in C. See each CPU's process.S. */
#pragma once

#include "internal/libc.h"

HIDDEN void __cpu_set_thread_pointer(void *pointer);
/* Runs routine(argument) on `stack` in a new thread or process, which exits with its result. */
HIDDEN long __cpu_clone(int (*routine)(void *), void *stack, long flags, void *argument,
                        int *parent_id, void *thread_pointer, int *child_id);
/* Ends the calling thread after unmapping memory that may hold its stack. */
HIDDEN _Noreturn void __cpu_unmap_and_exit(void *mapping, size_t size);
