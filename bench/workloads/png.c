// Usage: png WRITES READS. Writes a picture to memory with every filter, and reads it back as RGBA.

#include "png.h"
#include "driver.h"

int main(int argc, char **argv) {
  require(argc == 3, "arguments");
  enum { WIDTH = 1024, HEIGHT = 768, ROOM = WIDTH * HEIGHT * 4 };
  uint8_t *pixels = paint(WIDTH, HEIGHT), *file = malloc(ROOM), *read = malloc(ROOM);
  png_alloc_size_t size = 0;
  for (int round = atoi(argv[1]); round > 0; round--) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGB};
    size = ROOM;
    require(png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL), image.message);
  }
  for (int round = atoi(argv[2]); round > 0; round--) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_memory(&image, file, size), image.message);
    image.format = round % 2 ? PNG_FORMAT_BGRA : PNG_FORMAT_GRAY;
    require(png_image_finish_read(&image, NULL, read, 0, NULL), image.message);
  }
  print_checksum(file, size);
  print_checksum(read, ROOM);
}
