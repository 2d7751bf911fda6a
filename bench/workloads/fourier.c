// Usage: fourier ROUNDS SIZE... Transforms a signal of each size there and back.

#include "driver.h"
#include "kiss_fftr.h"

int main(int argc, char **argv) {
  for (int index = 2; index < argc; index++) {
    int size = atoi(argv[index]);
    kiss_fftr_cfg forward = kiss_fftr_alloc(size, 0, NULL, NULL);
    kiss_fftr_cfg inverse = kiss_fftr_alloc(size, 1, NULL, NULL);
    float *signal = malloc(size * sizeof *signal), *result = malloc(size * sizeof *result);
    kiss_fft_cpx *spectrum = malloc(size * sizeof *spectrum);
    for (int time = 0; time < size; time++) signal[time] = time * time % 1001 - 500;
    for (int round = atoi(argv[1]); round > 0; round--) {
      kiss_fftr(forward, signal, spectrum);
      kiss_fftri(inverse, spectrum, result);
    }
    print_checksum(result, size * sizeof *result);
  }
}
