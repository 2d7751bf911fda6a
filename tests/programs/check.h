// Each program here tests one feature of C. It prints the checks that fail, and nothing else.
int printf(const char *, ...);

#define CHECK(...) ((__VA_ARGS__) ? 0 : printf("line %d: %s\n", __LINE__, #__VA_ARGS__))

// The same value, which no optimiser can see through.
#define OPAQUE(...)                                        \
  ({                                                       \
    volatile __typeof__(__VA_ARGS__) opaque = __VA_ARGS__; \
    opaque;                                                \
  })
