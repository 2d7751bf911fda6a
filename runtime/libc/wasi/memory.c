/* Mappings, made of pages of the module's memory. That only grows, so unmapped pages are kept for
 * later mappings. A mapping of a file is a copy. */
#include "internal/syscall.h"
#include <string.h>
#include <sys/mman.h>

enum { PAGE_LIMIT = (1ULL << 32) / WASM_PAGE_SIZE };

/* Foreign pages are the program's image, or were added by other code. */
enum page_state { FOREIGN, MAPPED, FREE };

static unsigned char states[PAGE_LIMIT];

static size_t pages_for(size_t size) {
  return size / WASM_PAGE_SIZE + (size % WASM_PAGE_SIZE != 0);
}

static size_t page_of(const void *address) {
  return (uintptr_t)address / WASM_PAGE_SIZE;
}

static char *address_of(size_t page) {
  return (char *)(page * WASM_PAGE_SIZE);
}

/* Memory that was never written takes none of the host's, and reading it keeps it so. */
static void clear(char *memory, size_t size) {
  for (size_t piece; size > 0; memory += piece, size -= piece) {
    piece = MIN(size, WASM_PAGE_SIZE);
    if (*memory || memcmp(memory, memory + 1, piece - 1) != 0) memset(memory, 0, piece);
  }
}

/* Maps the pages if each is free or beyond the end of memory. The last page of all stays out, since
 * its addresses look like errors. */
static bool claim(size_t first, size_t count) {
  size_t end = first + count, present = __builtin_wasm_memory_size(0);
  if (end >= PAGE_LIMIT) return false;
  for (size_t page = first; page < MIN(end, present); page++) {
    if (states[page] != FREE) return false;
  }
  if (end > present && (size_t)__builtin_wasm_memory_grow(0, end - present) == SIZE_MAX)
    return false;
  memset(states + first, MAPPED, count);
  return true;
}

/* The first run that is long enough, or that reaches the end of memory. */
static long map_pages(size_t count) {
  size_t first = 0, present = __builtin_wasm_memory_size(0);
  for (size_t page = 0; page < present && page < first + count; page++) {
    if (states[page] != FREE) first = page + 1;
  }
  return claim(first, count) ? (long)address_of(first) : -ENOMEM;
}

long __system_munmap(const void *address, size_t size) {
  size_t first = page_of(address), end = first + pages_for(size);
  if (address != address_of(first) || size == 0 || end > PAGE_LIMIT) return -EINVAL;
  for (size_t page = first; page < end; page++) {
    if (states[page] == MAPPED) states[page] = FREE;
  }
  return 0;
}

static long fill_from_file(char *memory, size_t size, int file, off_t offset) {
  long count = 1;
  for (size_t done = 0; done < size && count > 0; done += count)
    count = __system_pread64(file, memory + done, size - done, offset + done);
  if (count < 0) __system_munmap(memory, size);
  return count < 0 ? count : (long)memory;
}

long __system_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  if (size == 0 || flags & MAP_FIXED) return -EINVAL;
  bool is_file = !(flags & MAP_ANONYMOUS);
  if (is_file && flags & MAP_SHARED && protection & PROT_WRITE) return -ENODEV;
  long memory = map_pages(pages_for(size));
  if (is_kernel_error(memory)) return memory;
  if (!(flags & MAP_UNINITIALIZED)) clear((char *)memory, pages_for(size) * WASM_PAGE_SIZE);
  return is_file ? fill_from_file((char *)memory, size, file, offset) : memory;
}

static long remap(void *address, size_t count, size_t wanted, int flags, void *target) {
  size_t first = page_of(address);
  if (!(flags & MREMAP_FIXED)) {
    if (wanted < count)
      __system_munmap(address_of(first + wanted), (count - wanted) * WASM_PAGE_SIZE);
    if (wanted <= count || claim(first + count, wanted - count)) return (long)address;
    long moved = flags & MREMAP_MAYMOVE ? map_pages(wanted) : -ENOMEM;
    if (is_kernel_error(moved)) return moved;
    target = (void *)moved;
  }
  memcpy(target, address, MIN(count, wanted) * WASM_PAGE_SIZE);
  __system_munmap(address, count * WASM_PAGE_SIZE);
  return (long)target;
}

/* With MREMAP_FIXED, the target must be a mapping of the new size. */
long __system_mremap(void *address, size_t size, size_t new_size, int flags, void *target) {
  size_t count = pages_for(size), wanted = pages_for(new_size);
  if (address != address_of(page_of(address)) || wanted == 0) return -EINVAL;
  long memory = remap(address, count, wanted, flags, target);
  if (!is_kernel_error(memory) && wanted > count && !(flags & MAP_UNINITIALIZED))
    clear((char *)memory + count * WASM_PAGE_SIZE, (wanted - count) * WASM_PAGE_SIZE);
  return memory;
}

long __system_madvise(void *address, size_t size, int advice) {
  if (advice == MADV_DONTNEED) clear(address, size);
  return 0;
}
