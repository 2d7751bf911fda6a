/* Sixteen values are live at once, and x86-64 has
 * fifteen registers. Try AArch64, which has more. */
#include <stdio.h>

#define ROLL(x, n) (x << n | x >> (32 - n))
#define MIX(a, b, c, d) (a += b, d ^= a, d = ROLL(d, 16), c += d, b ^= c)

unsigned stir(const unsigned *in, int rounds) {
  unsigned a = in[0], b = in[1], c = in[2], d = in[3];
  unsigned e = in[4], f = in[5], g = in[6], h = in[7];
  unsigned i = in[8], j = in[9], k = in[10], l = in[11];
  unsigned m = in[12], n = in[13], o = in[14], p = in[15];
  while (rounds-- > 0) {
    MIX(a, f, k, p);
    MIX(b, g, l, m);
    MIX(c, h, i, n);
    MIX(d, e, j, o);
  }
  unsigned low = a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
  return low ^ i ^ j ^ k ^ l ^ m ^ n ^ o ^ p;
}

int main(int argc, char **argv) {
  unsigned state[16] = {argv[0][0], argc, 3, 5, 8, 13};
  printf("%08x\n", stir(state, 20 * argc));
  return 0;
}
