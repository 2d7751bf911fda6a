/* A word index whose use of memory `quern check` proves: a tree of words, each with a list of the
   lines that it is on. Try removing any call of free, or moving one up.

     quern check examples/owners.c && quern run examples/owners.c -- LICENSE */
#include <ctype.h>
#include <quern/owner.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct line {
  struct line *OWNED NULLABLE next;
  int number;
};

struct word {
  char *OWNED text;
  struct line *OWNED NULLABLE lines;
  struct word *OWNED NULLABLE left, *OWNED NULLABLE right;
};

struct tree {
  struct word *OWNED NULLABLE root;
};

struct buffer {
  char *OWNED bytes;
  size_t length, capacity;
};

static _Noreturn void run_out(void) {
  fputs("out of memory\n", stderr);
  exit(1);
}

static void buffer_init(struct buffer *FILLS buffer) {
  buffer->length = 0;
  buffer->capacity = 4;
  buffer->bytes = malloc(buffer->capacity);
  if (!buffer->bytes) run_out();
}

static void buffer_drop(struct buffer *EMPTIES buffer) {
  free(buffer->bytes);
}

static void buffer_add(struct buffer *buffer, char byte) {
  if (buffer->length == buffer->capacity) {
    char *OWNED larger = realloc(buffer->bytes, buffer->capacity *= 2);
    if (!larger) run_out();
    buffer->bytes = larger;
  }
  buffer->bytes[buffer->length++] = byte;
}

/* Gives the next word through `word`, or null at the end of the file. */
static void read_word(FILE *file, int *line, char *OWNED NULLABLE *FILLS word) {
  __attribute__((cleanup(buffer_drop))) struct buffer buffer;
  buffer_init(&buffer);
  int byte;
  while ((byte = getc(file)) != EOF && !isalpha(byte)) *line += byte == '\n';
  for (; isalpha(byte); byte = getc(file)) buffer_add(&buffer, (char)tolower(byte));
  ungetc(byte, file);
  *word = NULL;
  if (buffer.length > 0 && !(*word = strndup(buffer.bytes, buffer.length))) run_out();
}

static void add_line(struct word *word, int number) {
  struct line *OWNED NULLABLE *link = &word->lines;
  while (*link && (*link)->number < number) link = &(*link)->next;
  if (*link) return;
  struct line *OWNED line = malloc(sizeof *line);
  if (!line) run_out();
  *line = (struct line){.number = number};
  *link = line;
}

/* Takes `text`, and lends the word that has it. */
static struct word *intern(struct tree *tree, char *OWNED text) {
  struct word *OWNED NULLABLE *link = &tree->root;
  while (*link) {
    int order = strcmp(text, (*link)->text);
    if (order == 0) {
      free(text);
      return *link;
    }
    link = order < 0 ? &(*link)->left : &(*link)->right;
  }
  struct word *OWNED word = calloc(1, sizeof *word);
  if (!word) run_out();
  word->text = text;
  *link = word;
  return *link;
}

static void print_words(const struct word *NULLABLE word) {
  for (; word; word = word->right) {
    print_words(word->left);
    printf("%s:", word->text);
    for (const struct line *line = word->lines; line; line = line->next) printf(" %d", line->number);
    putchar('\n');
  }
}

static void free_words(struct word *OWNED NULLABLE word) {
  if (!word) return;
  while (word->lines) {
    struct line *OWNED first = word->lines;
    word->lines = first->next;
    free(first);
  }
  free_words(word->left);
  free_words(word->right);
  free(word->text);
  free(word);
}

static void tree_drop(struct tree *EMPTIES tree) {
  free_words(tree->root);
}

static bool print_index(const char *path) {
  FILE *OWNED file = fopen(path, "r");
  if (!file) return false;
  __attribute__((cleanup(tree_drop))) struct tree tree = {0};
  for (int line = 1;;) {
    char *OWNED NULLABLE text;
    read_word(file, &line, &text);
    if (!text) break;
    add_line(intern(&tree, text), line);
  }
  fclose(file);
  print_words(tree.root);
  return true;
}

int main(int count, char **arguments) {
  if (count == 2 && print_index(arguments[1])) return 0;
  fputs("usage: owners FILE\n", stderr);
  return 1;
}
