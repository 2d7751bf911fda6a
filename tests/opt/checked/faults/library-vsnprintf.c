#include "case.h"
#include <stdarg.h>
static void format(char *text, size_t size, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(text, size, format, values); // fault: stack out of bounds
  va_end(values);
}
int main(void) {
  char text[4]; // declared
  format(text, PICK(8, 4), "%g%s", 1.5, "abc");
}
