// Usage: mp3 constant|variable ROUNDS FILE.wav. Encodes the sound, repeated, at that kind of rate.

#include "driver.h"
#include "lame.h"

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  size_t count, size = 0, room = 1 << 24;
  short *samples = read_samples(argv[3], &count);
  unsigned char *stream = malloc(room);
  lame_t lame = lame_init();
  lame_set_VBR(lame, strcmp(argv[1], "variable") ? vbr_off : vbr_default);
  require(lame_init_params(lame) >= 0, "parameters");
  for (int round = atoi(argv[2]); round > 0; round--)
    size += lame_encode_buffer_interleaved(lame, samples, count / 2, stream + size, room - size);
  size += lame_encode_flush(lame, stream + size, room - size);
  print_checksum(stream, size);
}
