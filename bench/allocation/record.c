/* Preloaded into a single-threaded program on glibc, writes its allocations to the file `trace`.
 * An event is an address and a size; a size of zero frees the address. */
#include "trace.h"
#include <fcntl.h>
#include <unistd.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

static struct event events[MAX_EVENTS];
static size_t count;

__attribute__((destructor)) static void save(void) {
  size_t size = count * sizeof *events;
  _exit(write(creat("trace", 0666), events, size) != (ssize_t)size);
}

static void *note(void *address, size_t size) {
  if (address) events[count++] = (struct event){(size_t)address, size};
  if (count == MAX_EVENTS) save();
  return address;
}

void *malloc(size_t size) {
  return note(__libc_malloc(size), size ? size : 1);
}

void *calloc(size_t elements, size_t size) {
  return note(__libc_calloc(elements, size), elements && size ? elements * size : 1);
}

void free(void *address) {
  __libc_free(note(address, 0));
}

void *realloc(void *address, size_t size) {
  return note(__libc_realloc(note(address, 0), size), size || address ? size : 1);
}
