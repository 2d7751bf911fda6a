#ifndef _SYS_SEM_H
#define _SYS_SEM_H

#include <sys/ipc.h>

struct sembuf {
  unsigned short sem_num;
  short sem_op, sem_flg;
};

struct semid_ds {
  struct ipc_perm sem_perm;
  __SEMID_MEMBERS
};

#define SEM_UNDO 4096
#define GETPID 11
#define GETVAL 12
#define GETALL 13
#define GETNCNT 14
#define GETZCNT 15
#define SETVAL 16
#define SETALL 17

int semget(key_t, int, int);
int semop(int, struct sembuf *, size_t);
int semctl(int, int, int, ...);

#endif
