/* Prints the commonest words in a file, or in standard input. */
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 63, SHOWN = 5 };

typedef struct {
  char *word;
  size_t count;
} Entry;

typedef struct {
  Entry *entries;
  size_t capacity;
  size_t used;
} Table;

static void *checked(void *memory) {
  if (memory == NULL) {
    fputs("out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  return memory;
}

static Entry *find_slot(const Table *table, const char *word) {
  uint32_t hash = 2166136261u;
  for (const char *next = word; *next != '\0'; next++)
    hash = (hash ^ (unsigned char)*next) * 16777619u;
  size_t slot = hash % table->capacity;
  while (table->entries[slot].word != NULL && strcmp(table->entries[slot].word, word) != 0)
    slot = (slot + 1) % table->capacity;
  return &table->entries[slot];
}

static void grow(Table *table) {
  Table grown = {.capacity = table->capacity * 2 + 61, .used = table->used};
  grown.entries = checked(calloc(grown.capacity, sizeof(Entry)));
  for (size_t slot = 0; slot < table->capacity; slot++) {
    Entry entry = table->entries[slot];
    if (entry.word != NULL)
      *find_slot(&grown, entry.word) = entry;
  }
  free(table->entries);
  *table = grown;
}

static void count_word(Table *table, const char *word) {
  if (table->used * 2 >= table->capacity)
    grow(table);
  Entry *entry = find_slot(table, word);
  if (entry->word == NULL) {
    entry->word = strcpy(checked(malloc(strlen(word) + 1)), word);
    table->used++;
  }
  entry->count++;
}

static int commonest_first(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  if (a->count != b->count)
    return a->count < b->count ? 1 : -1;
  return a->count == 0 ? 0 : strcmp(a->word, b->word);
}

int main(int argc, char **argv) {
  FILE *input = argc > 1 ? fopen(argv[1], "r") : stdin;
  if (input == NULL) {
    perror(argv[1]);
    return EXIT_FAILURE;
  }

  Table table = {0};
  grow(&table);
  char word[LONGEST_WORD + 1];
  size_t length = 0, total = 0;
  for (int byte = 0; byte != EOF;) {
    byte = getc(input);
    if (isalpha(byte)) {
      if (length < LONGEST_WORD)
        word[length++] = (char)tolower(byte);
    } else if (length > 0) {
      word[length] = '\0';
      count_word(&table, word);
      length = 0;
      total++;
    }
  }

  qsort(table.entries, table.capacity, sizeof(Entry), commonest_first);
  for (size_t rank = 0; rank < SHOWN && rank < table.used; rank++) {
    Entry entry = table.entries[rank];
    printf("%6zu %5.1f%%  %s\n", entry.count, 100.0 * entry.count / total, entry.word);
  }
  return EXIT_SUCCESS;
}
