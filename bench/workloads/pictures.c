// Usage: pictures WRITES READS RESIZES. Writes a JPEG to memory, reads it back, and shrinks it.

#include "driver.h"
#include "stb_image.h"
#include "stb_image_resize.h"
#include "stb_image_write.h"

enum { WIDTH = 1024, HEIGHT = 768, SMALL_WIDTH = 700, SMALL_HEIGHT = 500 };

static uint8_t file[WIDTH * HEIGHT * 3], small[SMALL_WIDTH * SMALL_HEIGHT * 3];
static int size;

static void append(void *unused, void *bytes, int count) {
  for (int index = 0; index < count; index++) file[size++] = ((uint8_t *)bytes)[index];
}

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  uint8_t *pixels = paint(WIDTH, HEIGHT);
  for (int round = atoi(argv[1]); round > 0; round--) {
    size = 0;
    require(stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, 3, pixels, 90), "writing");
  }
  for (int round = atoi(argv[2]), width, height, channels; round > 0; round--) {
    free(pixels);
    pixels = stbi_load_from_memory(file, size, &width, &height, &channels, 3);
    require(pixels != NULL, "reading");
  }
  for (int round = atoi(argv[3]); round > 0; round--)
    stbir_resize_uint8(pixels, WIDTH, HEIGHT, 0, small, SMALL_WIDTH, SMALL_HEIGHT, 0, 3);
  print_checksum(small, sizeof small);
}
