/* What <sanitizer/asan_interface.h> and <sanitizer/lsan_interface.h> declare. */
#include "objects.h"

PUBLIC void __asan_poison_memory_region(const volatile void *start, size_t size) {
  mark((const void *)start, size, FORBIDDEN);
}

PUBLIC void __asan_unpoison_memory_region(const volatile void *start, size_t size) {
  mark((const void *)start, size, INITIALISED);
}

PUBLIC void *__asan_region_is_poisoned(void *start, size_t size) {
  const uint8_t *found = memchr(shadow_of(start), FORBIDDEN, tracked_length(start, size));
  return found ? (char *)start + (found - shadow_of(start)) : NULL;
}

PUBLIC int __asan_address_is_poisoned(const volatile void *address) {
  return __asan_region_is_poisoned((void *)address, 1) != NULL;
}

PUBLIC void __lsan_disable(void) {
  __leaks_excused++;
}

PUBLIC void __lsan_enable(void) {
  __leaks_excused--;
}

PUBLIC void __lsan_ignore_object(const void *address) {
  struct block *block = live_block_at(address);
  if (block) block->is_excused = true;
}
