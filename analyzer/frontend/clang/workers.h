/* The processes in which libclang runs, so that a crash or a hang costs one file. */
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include "frontend/clang/job.h"

typedef struct {
    pid_t process;
    int socket;
} Worker;

/* Zeroed, it is ready. Any thread may use it, and has a worker to itself while its job lasts. */
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    LIST(Worker) idle;
} WorkerPool;

/* NULL with the answer set, or else why there is none. */
Sym workers_run(WorkerPool *pool, Arena *arena, const Job *job, Answer *answer);
void workers_end(WorkerPool *pool);

/* The worker's side of one job; see work.c. */
Answer work_on(Arena *arena, const Job *job);
