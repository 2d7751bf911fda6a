#include "check.h"

#include <stdatomic.h>

struct Triple {
  long items[3];
};

int main(void) {
  _Atomic unsigned char byte = 255;
  CHECK(byte++ == 255 && (byte += 300) == 44 && (byte *= 3) == 132 &&
        (byte >>= 2) == 33);
  _Atomic double real = 1.5;
  CHECK((real += 1) == 2.5 && real-- == 2.5 && real == 1.5);
  int items[3];
  int *_Atomic pointer = items;
  CHECK(++pointer == items + 1);

  atomic_int number = 5;
  int expected = 4;
  CHECK(!atomic_compare_exchange_strong(&number, &expected, 6) &&
        expected == 5);
  CHECK(atomic_compare_exchange_strong(&number, &expected, 6) &&
        atomic_exchange(&number, 7) == 6);
  CHECK(atomic_fetch_and(&number, 3) == 7 &&
        __sync_add_and_fetch(&expected, 2) == 7);
  atomic_thread_fence(memory_order_seq_cst);
  float single = 1;
  __atomic_store_4(&single,
                   __atomic_load_4(&single, __ATOMIC_RELAXED) + (1 << 23),
                   __ATOMIC_RELEASE);
  CHECK(single == 2 &&
        __atomic_add_fetch_4(&expected, 1, __ATOMIC_SEQ_CST) == 8);

  _Atomic __int128 wide = -1ull;
  CHECK(++wide == (__int128)1 << 64 && (wide /= 2) == 1ull << 63);
  _Atomic struct Triple shared = (struct Triple){{1, 2, 3}};
  struct Triple copy = shared;
  CHECK(copy.items[2] == 3);
}
