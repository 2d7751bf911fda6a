// Usage: bignums power|digits BITS ROUNDS. Raises to a power modulo a number, or prints a root.

#include "driver.h"
#include "tommath.h"

#define TRY(call) require((call) == MP_OKAY, #call)

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  int bits = atoi(argv[2]);
  char *digits = malloc(bits);
  mp_int number, modulus, result;
  TRY(mp_init_multi(&number, &modulus, &result, NULL));
  TRY(mp_2expt(&modulus, bits));
  TRY(mp_sub_d(&modulus, 1557, &modulus));
  TRY(mp_div_d(&modulus, 7, &number, NULL));
  for (int round = atoi(argv[3]); round > 0; round--) {
    TRY(mp_add_d(&number, round, &number));
    if (!strcmp(argv[1], "power")) TRY(mp_exptmod(&number, &number, &modulus, &result));
    else TRY(mp_sqrt(&number, &result));
    TRY(mp_to_radix(&result, digits, bits, NULL, 10));
  }
  print_checksum(digits, strlen(digits));
}
