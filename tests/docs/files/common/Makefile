all:
	$(CC) $(CFLAGS) -c main.c
	$(CC) $(LDFLAGS) main.o -o tool
	./tool
