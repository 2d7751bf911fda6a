/* Locales. There are two, C and C.UTF-8, and they differ only in their character set. Any name
 * with a UTF-8 code set, such as en_US.UTF-8, selects the second. */
#include "internal/text.h"
#include "internal/thread.h"
#include <errno.h>
#include <langinfo.h>
#include <libintl.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static const char *const variables[] = {
    "LC_CTYPE",     "LC_NUMERIC",     "LC_TIME",          "LC_COLLATE", "LC_MONETARY",
    "LC_MESSAGES",  "LC_ALL",         "LC_PAPER",         "LC_NAME",    "LC_ADDRESS",
    "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION"};

static struct __locale c_locale = {false}, utf8_locale = {true};

static locale_t find_locale(int category, const char *name) {
  const char *sources[] = {"LC_ALL", variables[category == LC_ALL ? LC_CTYPE : category], "LANG"};
  for (size_t index = 0; index < LENGTH_OF(sources) && (!name || !*name); index++)
    name = getenv(sources[index]);
  if (!name || !*name || strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0) return &c_locale;
  if (strcasestr(name, ".UTF-8") || strcasestr(name, ".utf8")) return &utf8_locale;
  return FAIL_NULL(ENOENT);
}

static locale_t global_locale(void) {
  return __process.is_utf8 ? &utf8_locale : &c_locale;
}

char *setlocale(int category, const char *name) {
  if ((unsigned)category >= LENGTH_OF(variables)) return FAIL_NULL(EINVAL);
  bool has_effect = category == LC_ALL || category == LC_CTYPE;
  locale_t locale = name ? find_locale(category, name) : has_effect ? global_locale() : &c_locale;
  if (!locale) return NULL;
  if (has_effect) __process.is_utf8 = locale->is_utf8;
  return locale->is_utf8 ? "C.UTF-8" : "C";
}

locale_t newlocale(int categories, const char *name, locale_t base) {
  locale_t locale = name ? find_locale(LC_ALL, name) : FAIL_NULL(EINVAL);
  if (!locale || categories & LC_CTYPE_MASK) return locale;
  return base ? base : &c_locale;
}

locale_t duplocale(locale_t locale) {
  return locale == LC_GLOBAL_LOCALE ? global_locale() : locale;
}

/* Both locale objects are static. */
void freelocale(locale_t locale) {}

locale_t uselocale(locale_t locale) {
  locale_t previous = thread_self()->locale;
  if (locale) thread_self()->locale = locale == LC_GLOBAL_LOCALE ? NULL : locale;
  return previous ? previous : LC_GLOBAL_LOCALE;
}

struct lconv *localeconv(void) {
  static struct lconv conventions = {".",      "",       "",       "",       "",       "",
                                     "",       "",       "",       "",       CHAR_MAX, CHAR_MAX,
                                     CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
                                     CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX};
  return &conventions;
}

char *nl_langinfo_l(nl_item item, locale_t locale) {
  static const char time_items[][21] = {"Sun",
                                        "Mon",
                                        "Tue",
                                        "Wed",
                                        "Thu",
                                        "Fri",
                                        "Sat",
                                        "Sunday",
                                        "Monday",
                                        "Tuesday",
                                        "Wednesday",
                                        "Thursday",
                                        "Friday",
                                        "Saturday",
                                        "Jan",
                                        "Feb",
                                        "Mar",
                                        "Apr",
                                        "May",
                                        "Jun",
                                        "Jul",
                                        "Aug",
                                        "Sep",
                                        "Oct",
                                        "Nov",
                                        "Dec",
                                        "January",
                                        "February",
                                        "March",
                                        "April",
                                        "May",
                                        "June",
                                        "July",
                                        "August",
                                        "September",
                                        "October",
                                        "November",
                                        "December",
                                        "AM",
                                        "PM",
                                        "%a %b %e %H:%M:%S %Y",
                                        "%m/%d/%y",
                                        "%H:%M:%S",
                                        "%I:%M:%S %p"};
  if (item >= ABDAY_1 && item <= T_FMT_AMPM) return (char *)time_items[item - ABDAY_1];
  switch (item) {
  case CODESET: return locale->is_utf8 ? "UTF-8" : "ANSI_X3.4-1968";
  case RADIXCHAR: return ".";
  case YESEXPR: return "^[yY]";
  case NOEXPR: return "^[nN]";
  case CRNCYSTR: return "-";
  default: return "";
  }
}

char *nl_langinfo(nl_item item) {
  return nl_langinfo_l(item, __locale_is_utf8() ? &utf8_locale : &c_locale);
}

char *gettext(const char *message) {
  return (char *)message;
}

char *dgettext(const char *domain, const char *message) {
  return gettext(message);
}

char *dcgettext(const char *domain, const char *message, int category) {
  return gettext(message);
}

char *ngettext(const char *one, const char *many, unsigned long count) {
  return (char *)(count == 1 ? one : many);
}

char *dngettext(const char *domain, const char *one, const char *many, unsigned long count) {
  return ngettext(one, many, count);
}

char *dcngettext(const char *domain, const char *one, const char *many, unsigned long count,
                 int category) {
  return ngettext(one, many, count);
}

char *bindtextdomain(const char *domain, const char *folder) {
  return (char *)(folder ? folder : "/usr/share/locale");
}

char *bind_textdomain_codeset(const char *domain, const char *codeset) {
  return (char *)codeset;
}

char *textdomain(const char *domain) {
  static char current[NAME_MAX + 1];
  if (domain) strlcpy(current, domain, sizeof current);
  return *current ? current : "messages";
}
