/* `quern load`: does in user space what the kernel does for execve. It maps a program, builds its
 * first stack, and jumps to it; the program then owns this process.
 *
 * Usage: load trace|quiet PATH [ARGUMENT]... */
#include "cpu.h"
#include "dynamic/image.h"
#include "loader.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SMALLEST_STACK = 8 << 20, LARGEST_STACK = 1 << 30, STACK_GUARD = 1 << 20 };

static _Noreturn void fail(const char *path, const char *cause) {
  __loader_print("quern load: error: %s: %s", path, cause);
  _exit(1);
}

static struct image map_file(const char *path) {
  struct image image;
  int file = open(path, O_RDONLY);
  const char *failure = file < 0 ? strerror(errno) : __image_map(&image, file, path);
  if (failure) fail(path, failure);
  close(file);
  bool has_entry = image.entry != image.base && __image_holds(&image, image.entry, 1, PF_X);
  if (!has_entry) fail(path, "has no entry point; is it a library?");
  return image;
}

/* The dynamic linker that a program on another C library names, or null. */
static const char *interpreter_of(const struct image *program, const char *path) {
  const Elf64_Phdr *segment = __image_segment(program, PT_INTERP);
  if (!segment) return NULL;
  const char *name = (const char *)(program->base + segment->p_vaddr);
  size_t size = segment->p_filesz;
  if (!__image_holds(program, (uintptr_t)name, size, PF_R) || !memchr(name, 0, size))
    fail(path, "malformed name of its interpreter");
  return name;
}

/* Returns the top of a new stack. */
static char *map_stack(const struct image *program) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_STACK, &limit);
  size_t size =
      align_up(MAX(MIN(limit.rlim_cur, LARGEST_STACK), SMALLEST_STACK), __process.page_size);
  const Elf64_Phdr *request = __image_segment(program, PT_GNU_STACK);
  int protection = PROT_READ | PROT_WRITE | (request && request->p_flags & PF_X ? PROT_EXEC : 0);
  char *start = mmap(NULL, STACK_GUARD + size, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (start == MAP_FAILED || mprotect(start + STACK_GUARD, size, protection) != 0)
    fail("the stack", strerror(errno));
  TRACE("map a stack at %x-%x", (uintptr_t)start + STACK_GUARD,
        (uintptr_t)start + STACK_GUARD + size);
  return start + STACK_GUARD + size;
}

/* Counts a list's strings, and adds the bytes that they take to `size`. */
static size_t measure(char **strings, size_t *size) {
  size_t count = 0;
  for (; strings[count]; count++) *size += strlen(strings[count]) + 1;
  return count;
}

/* The stack is filled upwards in two places: a table of words, and above it the strings. */
struct stack_writer {
  uintptr_t *word;
  char *text;
};

static void write_strings(struct stack_writer *writer, char **strings) {
  for (; *strings; strings++) {
    *writer->word++ = (uintptr_t)writer->text;
    writer->text = stpcpy(writer->text, *strings) + 1;
  }
  *writer->word++ = 0;
}

static void write_pair(struct stack_writer *writer, uintptr_t type, uintptr_t value) {
  *writer->word++ = type;
  *writer->word++ = value;
}

/* What the kernel said about the machine still holds; what it said about the program does not. */
static void write_auxiliary_vector(struct stack_writer *writer, const struct image *program,
                                   uintptr_t interpreter_base, const char *path) {
  for (const uintptr_t *pair = __process.auxiliary_vector; pair[0] != AT_NULL; pair += 2) {
    uintptr_t value = pair[1];
    switch (pair[0]) {
    case AT_PHDR: value = (uintptr_t)program->segments; break;
    case AT_PHNUM: value = program->segment_count; break;
    case AT_ENTRY: value = program->entry; break;
    case AT_BASE: value = interpreter_base; break;
    case AT_EXECFN: value = (uintptr_t)path; break;
    }
    write_pair(writer, pair[0], value);
  }
  write_pair(writer, AT_LOADED_BY_QUERN, __loader_traces);
  write_pair(writer, AT_NULL, 0);
}

static void *build_stack(const struct image *program, uintptr_t interpreter_base,
                         char **arguments) {
  size_t text_size = 0, pair_count = 0;
  size_t argument_count = measure(arguments, &text_size),
         variable_count = measure(environ, &text_size);
  while (__process.auxiliary_vector[pair_count * 2] != AT_NULL) pair_count++;
  pair_count += 2;
  size_t word_count = 1 + (argument_count + 1) + (variable_count + 1) + pair_count * 2;

  char *text = map_stack(program) - text_size;
  uintptr_t *bottom = (uintptr_t *)(((uintptr_t)text - word_count * sizeof *bottom) & -16);
  struct stack_writer writer = {bottom, text};
  *writer.word++ = argument_count;
  write_strings(&writer, arguments);
  write_strings(&writer, environ);
  write_auxiliary_vector(&writer, program, interpreter_base, arguments[0]);
  TRACE("  push %u arguments, %u environment variables and %u auxiliary entries", argument_count,
        variable_count, pair_count);
  return bottom;
}

int main(int count, char **arguments) {
  if (count < 3) fail("usage", "load trace|quiet PATH [ARGUMENT]...");
  __loader_traces = strcmp(arguments[1], "trace") == 0;
  const char *path = arguments[2];
  struct image program = map_file(path);
  const char *interpreter = interpreter_of(&program, path);
  struct image first = interpreter ? map_file(interpreter) : program;
  void *stack = build_stack(&program, interpreter ? first.base : 0, arguments + 2);
  TRACE("set the stack pointer to %x, clear the other registers, and jump to %x in %s",
        (uintptr_t)stack, first.entry, interpreter ? interpreter : path);
  __cpu_set_thread_pointer(NULL);
  __cpu_enter_program(first.entry, stack);
}
