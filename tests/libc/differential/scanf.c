#include "../check.h"
#include <locale.h>
#include <wchar.h>

int main(int count, char **arguments) {
  static const char *const conversions[] = {
      "%d",   "%3d",    "%hhd",  "%hu",       "%lli",
      "%llx", "%o",     "%ju",   "%f",        "%lf",
      "%4lg", "%La",    "%s",    "%2s",       "%c",
      "%3c",  "%[a-f]", "%[^,]", "%2[]0-9-]", " %d",
      ",%d",  "%%%d",   "%*d%d", "%n",        IF_LONG_IS_WIDE("%p", "%li", "%zu")};
  for (int rounds = start_rounds(arguments); rounds > 0; rounds--) {
    char input[200], format[40] = "";
    _Alignas(16) char results[3][208] = {{0}};
    random_text(input, 7,
                " | |,|\n|12|-7|+3|010|0x1f |3.25|1e3 |.5|inf |nan |abc |]|%|99999999999999999999");
    for (int index = 0; index < 3; index++) strcat(format, PICK(conversions));
    printf("%s on '%s': %d ", format, input,
           sscanf(input, format, results[0], results[1], results[2]));
    for (int index = 0; index < 3; index++) print_bytes(results[index], 10);
    putchar('\n');
  }
  setlocale(LC_ALL, "C.UTF-8");
  char *allocated, narrow[16];
  wchar_t wide[16];
  int first, second;
  printf("%d ", sscanf("word \u00e9\u20acx", "%ms %2ls", &allocated, wide));
  printf("%s %ls ", allocated, wide);
  printf("%d ", sscanf("1 2", "%2$d %1$d", &first, &second));
  printf("%d %d ", first, second);
  printf("%d ",
         swscanf(L"\u00e9 42 \u00fc\u00f6z", L"%s %d %l[\u00f6-\u00fc]", narrow, &first, wide));
  printf("%s %d %ls\n", narrow, first, wide);
}
