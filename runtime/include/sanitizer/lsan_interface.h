/* Lets a program excuse blocks from the check for leaks. See docs/reference/checked.md. */
#ifndef SANITIZER_LSAN_INTERFACE_H
#define SANITIZER_LSAN_INTERFACE_H

void __lsan_disable(void);
void __lsan_enable(void);
void __lsan_ignore_object(const void *);

#endif
