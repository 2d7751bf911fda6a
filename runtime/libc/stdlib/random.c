/* Random numbers. The seeded generators give the sequences that programs get on other Linux
 * libraries, so that their recorded outputs still hold. */
#include "internal/lock.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

/* random and rand: an additive lagged Fibonacci generator, whose degree depends on the size of the
 * state. Degree 0 is a linear congruential one. */
static const struct {
  unsigned char degree, separation;
} kinds[] = {{0, 0}, {7, 3}, {15, 1}, {31, 3}, {63, 1}};

/* The first word of a state is `position * LENGTH_OF(kinds) + kind`; the table follows. */
static uint32_t default_state[32] = {3};
static uint32_t *state = default_state;
static bool is_seeded;
static int lock;

static uint32_t congruential_step(uint32_t value) {
  return value * 1103515245 + 12345;
}

static uint32_t next_random(void) {
  unsigned kind = state[0] % LENGTH_OF(kinds), rear = state[0] / LENGTH_OF(kinds);
  unsigned degree = kinds[kind].degree, front = rear + kinds[kind].separation;
  uint32_t *table = state + 1;
  if (degree == 0) return table[0] = congruential_step(table[0]) & RAND_MAX;
  if (front >= degree) front -= degree;
  state[0] = rear + 1 == degree ? kind : state[0] + LENGTH_OF(kinds);
  return (table[front] += table[rear]) >> 1;
}

static void seed_state(unsigned seed) {
  state[0] %= LENGTH_OF(kinds);
  unsigned degree = kinds[state[0]].degree;
  int32_t word = state[1] = seed ? seed : 1;
  for (unsigned index = 1; index < degree; index++) {
    word = word * INT64_C(16807) % INT32_MAX;
    if (word < 0) word += INT32_MAX;
    state[1 + index] = word;
  }
  for (unsigned round = 0; round < 10 * degree; round++) next_random();
  is_seeded = true;
}

void srandom(unsigned seed) {
  HOLD_LOCK(&lock);
  seed_state(seed);
}

long random(void) {
  if (LIKELY(is_seeded && !__process.is_threaded)) return next_random();
  HOLD_LOCK(&lock);
  if (!is_seeded) seed_state(1);
  return next_random();
}

char *setstate(char *replacement) {
  HOLD_LOCK(&lock);
  if (!is_seeded) seed_state(1);
  char *previous = (char *)state;
  state = (uint32_t *)replacement;
  return previous;
}

char *initstate(unsigned seed, char *replacement, size_t size) {
  if (size < 8) return FAIL_NULL(EINVAL);
  *(uint32_t *)replacement = (size >= 32) + (size >= 64) + (size >= 128) + (size >= 256);
  char *previous = setstate(replacement);
  srandom(seed);
  return previous;
}

void srand(unsigned seed) {
  srandom(seed);
}

int rand(void) {
  return random();
}

int rand_r(unsigned *seed) {
  int result = 0;
  for (int part = 0; part < 3; part++) {
    *seed = congruential_step(*seed);
    result = result << 10 | (*seed >> 16 & (part == 0 ? 2047 : 1023));
  }
  return result;
}

/* POSIX's 48-bit generator: the value, the multiplier and the addend, in 16-bit pieces. */
#define STANDARD_PARAMETERS 0xe66d, 0xdeec, 0x5, 0xb
static unsigned short parameters48[7] = {0, 0, 0, STANDARD_PARAMETERS};

static uint64_t join48(const unsigned short *pieces) {
  return pieces[0] | (uint64_t)pieces[1] << 16 | (uint64_t)pieces[2] << 32;
}

static uint64_t next48(unsigned short *pieces) {
  uint64_t value = join48(pieces) * join48(parameters48 + 3) + parameters48[6];
  for (int index = 0; index < 3; index++) pieces[index] = value >> 16 * index;
  return join48(pieces);
}

double erand48(unsigned short pieces[3]) {
  return (int64_t)next48(pieces) * 0x1p-48;
}

long nrand48(unsigned short pieces[3]) {
  return next48(pieces) >> 17;
}

long jrand48(unsigned short pieces[3]) {
  return (int32_t)(next48(pieces) >> 16);
}

double drand48(void) {
  return erand48(parameters48);
}

long lrand48(void) {
  return nrand48(parameters48);
}

long mrand48(void) {
  return jrand48(parameters48);
}

void lcong48(unsigned short parameters[7]) {
  memcpy(parameters48, parameters, sizeof parameters48);
}

unsigned short *seed48(unsigned short seed[3]) {
  static unsigned short previous[3];
  unsigned short parameters[] = {seed[0], seed[1], seed[2], STANDARD_PARAMETERS};
  memcpy(previous, parameters48, sizeof previous);
  lcong48(parameters);
  return previous;
}

void srand48(long seed) {
  seed48((unsigned short[]){0x330e, seed, seed >> 16});
}

int getentropy(void *buffer, size_t size) {
  if (size > 256) return FAIL(EIO);
  while (getrandom(buffer, size, 0) != (ssize_t)size) {
    if (errno != EINTR) return -1;
  }
  return 0;
}

void arc4random_buf(void *buffer, size_t size) {
  for (size_t done = 0; done < size; done += 256) {
    if (getentropy((char *)buffer + done, MIN(size - done, 256))) __die("arc4random: no entropy");
  }
}

unsigned arc4random(void) {
  unsigned value;
  arc4random_buf(&value, sizeof value);
  return value;
}

unsigned arc4random_uniform(unsigned bound) {
  if (bound < 2) return 0;
  for (;;) {
    unsigned value = arc4random();
    if (value >= -bound % bound) return value % bound;
  }
}
