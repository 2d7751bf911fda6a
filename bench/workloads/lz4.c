// Usage: lz4 fast|high|expand|hash ROUNDS FILE

#include "driver.h"
#include "lz4.h"
#include "lz4hc.h"
#include "xxhash.h"

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  size_t size;
  char *text = read_file(argv[3], &size);
  int room = LZ4_compressBound(size);
  char *packed = malloc(room);
  int length = LZ4_compress_default(text, packed, size, room);
  uint64_t hash = 0;
  for (int round = atoi(argv[2]); round > 0; round--) {
    if (!strcmp(argv[1], "fast")) length = LZ4_compress_default(text, packed, size, room);
    if (!strcmp(argv[1], "high")) length = LZ4_compress_HC(text, packed, size, room, 9);
    if (!strcmp(argv[1], "expand")) require(LZ4_decompress_safe(packed, text, length, size) > 0, "data");
    if (!strcmp(argv[1], "hash")) hash = XXH64(text, size, XXH32(text, size, hash));
  }
  printf("%d %llx %x %x\n", length, (unsigned long long)hash, XXH32(packed, length, 0), XXH32(text, size, 0));
}
