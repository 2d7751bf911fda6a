/* Carries the uninitialised bits of arguments and results across a call.
 *
 * Nothing is sent for an initialised value, and the other side may be unchecked and never look. So
 * a message counts only for the call and the value that it names. */
#include "shadow.h"

enum { CHANNELS = 32 };

static THREAD_LOCAL struct {
  const struct site *call;

  struct message {
    uint64_t value, bits;
  } messages[CHANNELS];
} post;

PUBLIC void __checked_send(uint32_t channel, uint64_t value, uint64_t bits) {
  if (bits == 0) return;
  if (post.call != current_call()) __checked_thread.in_transit = 0;
  post.call = current_call();
  post.messages[channel] = (struct message){value, bits};
  __checked_thread.in_transit |= (uintptr_t)1 << channel;
}

PUBLIC uint64_t __checked_receive(uint32_t channel, uint64_t value) {
  bool is_sent = __checked_thread.in_transit >> channel & 1 && post.call == current_call();
  return is_sent && post.messages[channel].value == value ? post.messages[channel].bits : 0;
}
