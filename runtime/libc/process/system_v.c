/* System V's shared memory, semaphores and message queues. */
#include "internal/syscall.h"
#include "internal/variadic.h"
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>

key_t ftok(const char *path, int project) {
  struct stat status;
  return stat(path, &status) ? -1
                             : (key_t)((status.st_ino & 0xffff) | (status.st_dev & 0xff) << 16 |
                                       (project & 0xffu) << 24);
}

int shmget(key_t key, size_t size, int flags) {
  return SYSCALL(shmget, key, size, flags);
}

void *shmat(int id, const void *address, int flags) {
  return (void *)SYSCALL(shmat, id, address, flags);
}

int shmdt(const void *address) {
  return SYSCALL(shmdt, address);
}

int shmctl(int id, int command, struct shmid_ds *status) {
  return SYSCALL(shmctl, id, command, status);
}

int semget(key_t key, int count, int flags) {
  return SYSCALL(semget, key, count, flags);
}

int semop(int id, struct sembuf *operations, size_t count) {
  return SYSCALL(semop, id, operations, count);
}

int semctl(int id, int index, int command, ...) {
  return SYSCALL(semctl, id, index, command, OPTIONAL_ARGUMENT(command, long));
}

int msgget(key_t key, int flags) {
  return SYSCALL(msgget, key, flags);
}

int msgsnd(int id, const void *message, size_t size, int flags) {
  return BLOCKING_SYSCALL(msgsnd, id, message, size, flags);
}

ssize_t msgrcv(int id, void *message, size_t size, long type, int flags) {
  return BLOCKING_SYSCALL(msgrcv, id, message, size, type, flags);
}

int msgctl(int id, int command, struct msqid_ds *status) {
  return SYSCALL(msgctl, id, command, status);
}
