/* The steps of contracts that other steps are made of. */
#pragma once

#include "shadow.h"

PUBLIC void __checked_move(void *target, const void *source, size_t size, const struct site *site);
PUBLIC void __checked_copy(void *target, const void *source, size_t size, const struct site *site);
PUBLIC void __checked_fill(void *target, size_t size, const struct site *site);
PUBLIC void __checked_writes(void *start, ptrdiff_t size);
PUBLIC void __checked_wrote_text(char *text);
/* Checks a string of which at most `limit` bytes are read, and returns its length. */
PUBLIC size_t __checked_text(const char *text, size_t limit);
