#include "../check.h"
#include <time.h>

static void show(const struct tm *time) {
  printf("%d-%d-%d %d:%d:%d w%d y%d d%d %ld\n", time->tm_year, time->tm_mon, time->tm_mday,
         time->tm_hour, time->tm_min, time->tm_sec, time->tm_wday, time->tm_yday, time->tm_isdst,
         time->tm_gmtoff);
}

int main(int count, char **arguments) {
  static const char *const zones[] = {"UTC",
                                      "",
                                      "America/New_York",
                                      "Europe/London",
                                      ":Asia/Kolkata",
                                      "Australia/Lord_Howe",
                                      "America/Sao_Paulo",
                                      "CET-1CEST,M3.5.0,M10.5.0/3",
                                      "<+0330>-3:30",
                                      "AAA3BBB,J60/1,300",
                                      "NZST-12NZDT,M9.5.0,M4.1.0/3"};
  static const char *const layouts[] = {"%Y-%m-%d %H:%M:%S", "%c",    "%D %r",
                                        "%d %B %Y %z",       "%Y %j", "%Y %U %a",
                                        "%Y %W %u",          "%s",    "%C%y%m%d"};
  for (int rounds = start_rounds(arguments); rounds > 0; rounds--) {
    const char *zone = PICK(zones);
    setenv("TZ", zone, 1);
    tzset();
    /* glibc applies no rule before 1970. */
    time_t moment = random_bits() % 8000000000 - (strchr(zone, ',') ? -100000000 : 2000000000);
    struct tm time = *localtime(&moment);
    printf("%s %lld %s %s", zone, (long long)moment, time.tm_zone, ctime(&moment));
    show(&time);
    char format[16], flags[4], width[4], text[100],
        conversion = "aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyYZ%"[below(39)];
    random_text(flags, 2, "_|-|0|^|#");
    sprintf(format, "%%%s%s%c|%%z", flags, random_text(width, 1, "1|3|12"), conversion);
    size_t length = strftime(text, below(8) ? sizeof text : 10, format, &time);
    printf("%s %zu %.*s\n", format, length, (int)length, text);

    const char *layout = PICK(layouts);
    struct tm parsed = {0};
    strftime(text, sizeof text, layout, &time);
    char *end = strptime(text, layout, &parsed);
    printf("%s %s %d ", layout, text, end ? (int)(end - text) : -1);
    show(&parsed);

    time.tm_mon += below(40) - 20;
    time.tm_mday += below(100) - 50;
    time.tm_sec += below(7200);
    time.tm_hour = 10;
    time.tm_isdst = strchr(zone, ',') ? below(3) - 1 : -1;
    printf("%lld ", (long long)mktime(&time));
    show(&time);
    moment = (int64_t)random_bits() >> 9;
    time = *gmtime(&moment);
    CHECK(timegm(&time) == moment);
    show(&time);
  }
}
