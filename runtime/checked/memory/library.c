/* The steps that the contracts of library functions are made of; see src/opt/checked/contracts.ts.
 * Each runs just before or after the call, whose site is the thread's latest. */
#include "library.h"
#include <sys/socket.h>
#include <sys/uio.h>
#include <wchar.h>

PUBLIC void __checked_holds(const void *start, size_t size) {
  __require_accessible(start, size, false, NULL);
}

PUBLIC void __checked_takes(const void *start, size_t size) {
  __require_accessible(start, size, true, NULL);
}

PUBLIC void __checked_reads(const void *start, size_t size) {
  __require_initialised(start, size);
}

PUBLIC void __checked_fills(void *start, size_t size) {
  __checked_fill(start, size, NULL);
}

/* A negative size is a call's failure. */
void __checked_writes(void *start, ptrdiff_t size) {
  if (size > 0) __checked_fill(start, size, NULL);
}

/* A datagram may be longer than the room for it. */
PUBLIC void __checked_received(void *start, ptrdiff_t size, size_t room) {
  if (size > 0) __checked_fill(start, MIN((size_t)size, room), NULL);
}

PUBLIC void __checked_points(const void *start, size_t size) {
  if (!is_near(start, 0)) __require_accessible(start, size, false, NULL);
}

PUBLIC void __checked_moves(void *target, const void *source, size_t size) {
  __checked_move(target, source, size, NULL);
}

PUBLIC void __checked_copies(void *target, const void *source, size_t size) {
  __checked_copy(target, source, size, NULL);
}

size_t __checked_text(const char *text, size_t limit) {
  if (limit == 0) return 0;
  if (is_nowhere(text)) __require_accessible(text, 1, false, NULL);
  size_t length = limit > PTRDIFF_MAX ? strlen(text) : strnlen(text, limit);
  __require_initialised(text, MIN(length + 1, limit));
  return length;
}

PUBLIC void __checked_optional_text(const char *text) {
  if (!is_near(text, 0)) __checked_text(text, SIZE_MAX);
}

/* For the result of a function such as fgets, which is null if it wrote nothing. */
void __checked_wrote_text(char *text) {
  if (text) __checked_fill(text, strlen(text) + 1, NULL);
}

PUBLIC void __checked_copies_text(char *target, const char *source) {
  __checked_copy(target, source, __checked_text(source, SIZE_MAX) + 1, NULL);
}

PUBLIC size_t __checked_wide_text(const wchar_t *text) {
  __require_accessible(text, sizeof *text, false, NULL);
  size_t size = (wcslen(text) + 1) * sizeof *text;
  __require_initialised(text, size);
  return size;
}

PUBLIC void __checked_copies_wide_text(wchar_t *target, const wchar_t *source) {
  __checked_copy(target, source, __checked_wide_text(source), NULL);
}

PUBLIC void __checked_appends(char *target, const char *source, size_t limit) {
  size_t length = __checked_text(source, limit);
  __checked_fill(target + __checked_text(target, SIZE_MAX), length + 1, NULL);
}

/* As snprintf does, given the length that the whole text would have. */
PUBLIC void __checked_printed(char *target, ptrdiff_t length, size_t limit) {
  if (length >= 0) __checked_fill(target, MIN((size_t)length + 1, limit), NULL);
}

/* A search reads as far as what it finds. */
PUBLIC void __checked_searched(const char *start, const char *found, size_t size) {
  __require_initialised(start, found ? (size_t)(found - start) + 1 : size);
}

PUBLIC void __checked_searched_text(const char *text, const char *found) {
  if (found)
    __checked_searched(text, found, 0);
  else
    __checked_text(text, SIZE_MAX);
}

PUBLIC void __checked_spanned(const char *text, size_t length) {
  __require_initialised(text, length + 1);
}

static void require_both(const char *left, const char *right, size_t size) {
  __require_initialised(left, size);
  __require_initialised(right, size);
}

/* Both must be there in full, but only the bytes up to the first difference decide anything. */
PUBLIC void __checked_compares(const char *left, const char *right, size_t size) {
  if (__is_initialised(left, size) & __is_initialised(right, size)) return;
  size_t same = 0;
  while (same < size && left[same] == right[same]) same++;
  require_both(left, right, MIN(same + 1, size));
}

PUBLIC void __checked_compares_text(const char *left, const char *right, size_t limit) {
  if (is_nowhere(left) || is_nowhere(right)) require_both(left, right, limit > 0);
  size_t same = 0;
  while (same < limit && left[same] && left[same] == right[same]) same++;
  require_both(left, right, MIN(same + 1, limit));
}

/* The text may be long or have no end, so only what surely belongs to the number is checked. */
PUBLIC void __checked_number(const char *text) {
  __require_accessible(text, 1, false, NULL);
  const char *end = text;
  while (*end == ' ' || *end == '\t' || *end == '\n') end++;
  if (*end == '-' || *end == '+') end++;
  while (*end >= '0' && *end <= '9') end++;
  __checked_spanned(text, end - text);
}

PUBLIC void __checked_vectors(const struct iovec *parts, ptrdiff_t count, size_t writes) {
  if (count > 0) __require_initialised(parts, count * sizeof *parts);
  for (ptrdiff_t index = 0; index < count; index++) {
    if (writes)
      __checked_fill(parts[index].iov_base, parts[index].iov_len, NULL);
    else
      __checked_holds(parts[index].iov_base, parts[index].iov_len);
  }
}

PUBLIC void __checked_message(struct msghdr *message, size_t writes) {
  __checked_fill(message, sizeof *message, NULL);
  __checked_vectors(message->msg_iov, (int)message->msg_iovlen, writes);
  __checked_entrusts(message->msg_name);
  __checked_entrusts(message->msg_control);
}

/* The buffer of a function such as getline or iconv, which is behind another pointer. */
PUBLIC void __checked_entrusts_held(void **holder) {
  __checked_points(holder, sizeof *holder);
  if (holder) __checked_entrusts(*holder);
}
