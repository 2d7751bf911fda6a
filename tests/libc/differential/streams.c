/* Random operations on one file, through a stream. */
#include "../check.h"

int main(int count, char **arguments) {
  static const char *const modes[] = {"r+", "w+", "a+", "r"};
  static const int buffering[] = {_IOFBF, _IOFBF, _IOLBF, _IONBF};
  static char block[20000];
  char *line = NULL;
  size_t capacity;
  write_file("data", "first\nsecond\n");
  for (int rounds = start_rounds(arguments) / 20; rounds > 0; rounds--) {
    const char *mode = PICK(modes);
    FILE *file = fopen("data", mode);
    setvbuf(file, NULL, PICK(buffering), BUFSIZ);
    for (int step = 0; step < 8; step++) {
      CHECK(fseek(file, 0, SEEK_END) == 0);
      long size = ftell(file);
      CHECK(fseek(file, below(size + 1), SEEK_SET) == 0);
      for (int is_writing = mode[1] && below(3) == 0, left = below(5); left > 0; left--) {
        int length = below(below(8) ? 50 : sizeof block), byte;
        if (is_writing) {
          for (int index = 0; index < length; index++)
            block[index] = index % 37 ? 'a' + index % 23 : '\n';
          printf("w%zu ", fwrite(block, 1, length, file));
          printf("%d ", fputc('!', file));
          continue;
        }
        switch (below(5)) {
        case 0:
          length = fread(block, 1, length, file);
          printf("r%d %d ", length, length ? block[length - 1] : 0);
          break;
        case 1: printf("g%zu ", fgets(block, length + 1, file) ? strlen(block) : 0); break;
        case 2: printf("l%zd ", getline(&line, &capacity, file)); break;
        case 3: printf("s%d ", fseek(file, -(ftell(file) % 40), SEEK_CUR)); break;
        default:
          if ((byte = getc(file)) != EOF) CHECK(ungetc(byte, file) == byte);
        }
        printf("@%ld %d ", ftell(file), feof(file) != 0);
      }
      printf("%s %ld %ld\n", mode, size, ftell(file));
    }
    CHECK(fclose(file) == 0);
  }
}
