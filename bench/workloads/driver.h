// What the programs that drive a library share: their input, and a checksum of their results.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void require(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

// The file's bytes, followed by a zero.
static inline char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  require(file != NULL && fseek(file, 0, SEEK_END) == 0, path);
  *size = ftell(file);
  rewind(file);
  char *bytes = calloc(*size + 1, 1);
  require(fread(bytes, 1, *size, file) == *size, path);
  fclose(file);
  return bytes;
}

static inline void print_checksum(const void *bytes, size_t size) {
  uint32_t sum = 0;
  for (size_t index = 0; index < size; index++) sum = sum * 31 + ((const uint8_t *)bytes)[index];
  printf("%zu %08x\n", size, sum);
}

// The 16-bit samples of a WAV file with the plain header of 44 bytes.
static inline short *read_samples(const char *path, size_t *count) {
  size_t size;
  char *bytes = read_file(path, &size);
  *count = (size - 44) / sizeof(short);
  return (short *)(bytes + 44);
}

// An RGB picture with gradients, edges and a little noise.
static inline uint8_t *paint(int width, int height) {
  uint8_t *pixels = malloc((size_t)width * height * 3), *next = pixels;
  uint32_t noise = 1;
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      noise = noise * 1664525 + 1013904223;
      *next++ = (x * x + y * y) / 1500 + (noise >> 30);
      *next++ = (x / 40 + y / 24) % 2 ? x / 5 : 255 - y / 4;
      *next++ = x * y / 900 + (noise >> 31);
    }
  }
  return pixels;
}
