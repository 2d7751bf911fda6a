#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ANSWER (6 * 7)
#define HALF 0.5
#define GREETING "héllo"
#define ALL_BITS UINT64_MAX
#define NOWHERE ((void *)-1)
#define BEGIN do {
#define twice(x) (2 * (x))
#define plus add

enum colour { RED, GREEN = 5, BLUE };
typedef struct {
  double x, y;
} point;
struct node {
  int value;
  unsigned flags : 3;
  struct node *next;
  const char *label;
  point place;
  short marks[3];
  int (*weigh)(int);
};
typedef struct counter counter;
const int limit = 99;

int add(int a, int b) { return a + b; }
float halve(float x) { return x / 2; }
bool negate(bool flag) { return !flag; }
uint8_t next_byte(uint8_t byte) { return byte + 1; }
uint64_t mix(uint64_t x) { return x * 0x9e3779b97f4a7c15u; }
size_t measure(const char *text) { return text ? strlen(text) : 0; }
const char *after(const char *text, int letter) { return strchr(text, letter); }
void say(const char *text) { printf("%s\n", text); }
double delete(int a, double b, int c, int d, int e, int f, int g, int h, int i) {
  return a + b + c + d + e + f + g + h + i;
}

double total(const double *items, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += items[i];
  return sum;
}

void divide(int a, int b, int *quotient, int *rest) {
  *quotient = a / b;
  *rest = a % b;
}

size_t measure_all(const char **texts) { return *texts ? strlen(*texts) + measure_all(texts + 1) : 0; }
point middle(point a, point b) { return (point){(a.x + b.x) / 2, (a.y + b.y) / 2}; }
struct node *same(struct node *node) { return node; }

int weigh_all(const struct node *node) {
  int sum = 0;
  for (; node; node = node->next) sum += node->weigh ? node->weigh(node->value) : node->value;
  return sum;
}

void open_counter(counter **made) { *made = calloc(1, sizeof(int)); }
int step(counter *counter) { return ++*(int *)counter; }
void close_counter(counter *counter) { free(counter); }

void sort(int *items, size_t count, int (*compare)(const int *, const int *)) {
  qsort(items, count, sizeof *items, (int (*)(const void *, const void *))compare);
}

double visit(const char *text, double (*visitor)(const char *, point)) {
  double first = visitor(text, (point){1, 2});
  return first + strlen(text);
}

static void (*listener)(int);
void listen_with(void (*given)(int)) { listener = given; }
void announce(int number) { listener(number); }
