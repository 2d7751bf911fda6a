#include <stdlib.h>

struct box { char *text; int references; };

static void fail(void) { exit(1); }

static void *allocate(size_t size) {
  void *block = malloc(size);
  if (!block) fail();
  return block;
}

static struct box *new_box(void) {
  struct box *box = allocate(sizeof *box);
  box->text = allocate(8);
  return box;
}

static void free_box(struct box *box) {
  if (!box) return;
  free(box->text);
  free(box);
}

static int try_box(struct box **result) {
  *result = calloc(1, sizeof **result);
  return *result ? 0 : -1;
}

static int length(const struct box *box) { return box->text[0]; }

static void unreference(struct box *box) {
  if (--box->references == 0) free_box(box);
}

static void free_if(struct box *box, int wanted) {
  if (wanted) free_box(box);
}

void is_balanced(void) { free_box(new_box()); }

int forgets_the_box(void) {
  struct box *box = new_box();
  return length(box); // leak
}

void forgets_the_text(void) {
  free(new_box()); // leak
}

int uses_what_a_callee_freed(struct box *box) {
  free_box(box);
  return length(box); // use-after-free
}

void frees_a_member_twice(void) {
  struct box *box = new_box();
  free(box->text);
  free_box(box); // double-free
}

int passes_null(void) {
  return length(NULL); // null-dereference
}

int trusts_the_status(void) {
  struct box *box;
  if (try_box(&box) < 0) return -1;
  box->references = 1;
  free(box);
  return 0;
}

int leaks_an_out_parameter(void) {
  struct box *box;
  if (try_box(&box) < 0) return -1;
  return 0; // leak
}

int counts_references(struct box *box) {
  unreference(box);
  return length(box);
}

void follows_a_flag(struct box *box) {
  free_if(box, 0);
  free_if(box, 1);
  free_if(box, 1); // use-after-free
}

struct text { char *bytes; };
static struct text new_text(void) { return (struct text){allocate(8)}; }

void returns_by_value(int keeps) {
  struct text text = new_text();
  if (!keeps) free(text.bytes);
} // leak

static void *setting;
static void configure(int key, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, key);
  setting = __builtin_va_arg(list, void *);
  __builtin_va_end(list);
}

void hands_over_as_a_variable_argument(void) { configure(1, malloc(8)); }
