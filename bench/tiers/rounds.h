// Some 20 ms of work for native code, which gives the same result each time.
unsigned run_round(void);

// Text that compresses about as well as prose.
void fill_with_words(char *text, unsigned size);
