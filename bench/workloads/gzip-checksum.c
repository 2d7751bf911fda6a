// Decompresses each gzip file and prints its length and checksum, so that inflating can be timed
// without the cost of writing the result.

#include <stdio.h>
#include <zlib.h>

int main(int argc, char **argv) {
  static unsigned char buffer[1 << 16];
  for (int index = 1; index < argc; index++) {
    gzFile file = gzopen(argv[index], "rb");
    if (!file) return 1;
    unsigned long length = 0, checksum = adler32(0, NULL, 0);
    int count;
    while ((count = gzread(file, buffer, sizeof buffer)) > 0) {
      length += count;
      checksum = adler32(checksum, buffer, count);
    }
    if (count < 0 || gzclose(file) != Z_OK) return 1;
    printf("%lu %08lx\n", length, checksum);
  }
  return 0;
}
