// Usage: json ROUNDS FILE. Makes a document of a file's lines, then parses, copies and prints it.

#include "cJSON.h"
#include "driver.h"

int main(int argc, char **argv) {
  require(argc == 3, "arguments");
  size_t size;
  char *source = read_file(argv[2], &size);
  cJSON *lines = cJSON_CreateArray();
  int number = 0;
  for (char *line = strtok(source, "\n"); line && number < 20000; line = strtok(NULL, "\n")) {
    cJSON *entry = cJSON_CreateObject();
    if (number++ % 16 == 0) cJSON_AddNumberToObject(entry, "number", number);
    cJSON_AddStringToObject(entry, "text", line);
    cJSON_AddBoolToObject(entry, "isIndented", *line == ' ');
    cJSON_AddItemToArray(lines, entry);
  }
  char *text = cJSON_Print(lines);
  for (int round = atoi(argv[1]); round > 0; round--) {
    cJSON *parsed = cJSON_Parse(text);
    require(cJSON_Compare(parsed, lines, 0), "the same document");
    free(text);
    text = cJSON_Print(parsed);
    cJSON_Delete(parsed);
  }
  cJSON_Minify(text);
  print_checksum(text, strlen(text));
}
