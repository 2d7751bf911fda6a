// Usage: speech ROUNDS FILE.wav. Passes sound through the GSM codec again and again.

#include "driver.h"
#include "gsm.h"

int main(int argc, char **argv) {
  require(argc == 3, "arguments");
  enum { FRAME = 160 };
  size_t count;
  short *samples = read_samples(argv[2], &count), *heard = calloc(count, sizeof *heard);
  gsm encoder = gsm_create(), decoder = gsm_create();
  for (int round = atoi(argv[1]); round > 0; round--) {
    for (size_t start = 0; start + FRAME <= count; start += FRAME) {
      gsm_frame frame;
      gsm_encode(encoder, samples + start, frame);
      require(gsm_decode(decoder, frame, heard + start) == 0, "a frame");
    }
  }
  print_checksum(heard, count * sizeof *heard);
}
