#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int leaks_a_stream(const char *path) {
  FILE *file = fopen(path, "r");
  if (!file) return -1;
  if (fgetc(file) == EOF) return -1; // leak
  return fclose(file);
}

int leaks_a_descriptor(const char *path, char *byte) {
  int descriptor = open(path, O_RDONLY);
  if (descriptor < 0) return -1;
  if (read(descriptor, byte, 1) != 1) return -1; // leak
  return close(descriptor);
}

void closes_twice(int descriptor) {
  close(descriptor);
  close(descriptor); // double-free
}

void writes_after_closing(int descriptor) {
  close(descriptor);
  write(descriptor, "x", 1); // use-after-free
}

void closes_one_end(void) {
  int ends[2];
  if (pipe(ends) == 0) close(ends[0]);
} // leak

void frees_a_stream(const char *path) {
  free(fopen(path, "r")); // mismatched-free
}

struct handle;
void close_handle(int flags, struct handle *handle);
__attribute__((malloc(close_handle, 2))) struct handle *open_handle(void);
__attribute__((nonnull)) void describe(const struct handle *handle);

void follows_attributes(int leaks) {
  struct handle *handle = open_handle();
  describe(handle); // unchecked-allocation
  if (leaks) return; // leak
  close_handle(0, handle);
  describe(handle); // use-after-free
}

void leaks_a_line(FILE *file) {
  char *line = NULL;
  size_t size = 0;
  while (getline(&line, &size, file) > 0) puts(line);
} // leak
