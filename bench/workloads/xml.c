// Usage: xml FILE... Parses each with namespaces, and counts what it holds.

#include "driver.h"
#include "expat.h"

static size_t elements, attributes, characters;

static void start(void *unused, const char *name, const char **pairs) {
  elements++;
  for (; *pairs != NULL; pairs += 2) attributes++;
}

static void text(void *unused, const char *start, int length) { characters += length; }

int main(int argc, char **argv) {
  for (int index = 1; index < argc; index++) {
    size_t size;
    char *document = read_file(argv[index], &size);
    XML_Parser parser = XML_ParserCreateNS(NULL, ' ');
    XML_SetHashSalt(parser, 1);
    XML_SetStartElementHandler(parser, start);
    XML_SetCharacterDataHandler(parser, text);
    require(XML_Parse(parser, document, size, 1) == XML_STATUS_OK, argv[index]);
    XML_ParserFree(parser);
    free(document);
  }
  printf("%zu %zu %zu\n", elements, attributes, characters);
}
