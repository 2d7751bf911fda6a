// Starts a Redis server on a socket in the current folder, and pipes commands to it in batches.

#undef main
#include "driver.h"
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BATCHES = 150, ROUNDS_IN_BATCH = 1000, KEYS = 20000 };

int redis_main(int count, char **words);

static char requests[ROUNDS_IN_BATCH * 200], replies[1 << 22];

static int connect_to_server(void) {
  struct sockaddr_un address = {AF_UNIX, "redis.socket"};
  int channel = socket(AF_UNIX, SOCK_STREAM, 0);
  for (int tries = 0; connect(channel, (struct sockaddr *)&address, sizeof address) != 0; tries++) {
    require(tries < 20000, "connect");
    usleep(500);
  }
  return channel;
}

static int write_round(char *text, const char *kind, unsigned key, unsigned value) {
  if (strcmp(kind, "strings") == 0)
    return sprintf(text, "SET k%u %u\nINCR k%u\nHSET h%u f%u v%u\nGET k%u\n", key, value, key,
                   key / 40, key % 40, value, value % KEYS);
  if (strcmp(kind, "sorted") == 0)
    return sprintf(text, "ZADD z %u m%u\nZRANK z m%u\nZRANGEBYSCORE z %u +inf LIMIT 0 3\n", value,
                   key, value % KEYS, value);
  return sprintf(text, "RPUSH l%u %u w%u\nLRANGE l%u -8 -1\nLPOP l%u\nSADD s%u %u\n", key % 99,
                 value, key, key % 99, value % 99, key % 500, value);
}

// The last request is a PING, whose reply no other command gives.
static size_t exchange(int channel, size_t size) {
  require(write(channel, requests, size) == (ssize_t)size, "write");
  size_t filled = 0;
  while (filled < 7 || memcmp(replies + filled - 7, "+PONG\r\n", 7) != 0) {
    ssize_t count = read(channel, replies + filled, sizeof replies - filled);
    require(count > 0, "read");
    filled += count;
  }
  return filled;
}

int main(int count, char **words) {
  if (count > 2) return redis_main(count, words);
  if (fork() == 0) {
    execl(words[0], words[0], "--port", "0", "--unixsocket", "redis.socket", "--save", "",
          "--logfile", "redis.log", (char *)NULL);
    require(0, "exec");
  }
  int channel = connect_to_server();
  uint32_t noise = 1;
  for (int batch = 0; batch < BATCHES; batch++) {
    char *end = requests;
    for (int round = 0; round < ROUNDS_IN_BATCH; round++) {
      noise = noise * 1664525 + 1013904223;
      end += write_round(end, words[1], (noise >> 8) % KEYS, noise >> 12);
    }
    end += sprintf(end, "PING\n");
    print_checksum(replies, exchange(channel, end - requests));
  }
  require(write(channel, "SHUTDOWN\n", 9) == 9, "shut down");
  int status;
  require(wait(&status) > 0 && status == 0, "the server's end");
  return 0;
}
