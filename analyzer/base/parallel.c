#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/arena.h"

/* Lowering and tracing recurse up to their nesting limits; untouched stack costs nothing. */
#define STACK_SIZE ((size_t)256 << 20)

typedef struct {
    ParallelBody *body;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_uint workers;
} Loop;

static void *work(void *argument)
{
    Loop *loop = argument;
    unsigned worker = atomic_fetch_add(&loop->workers, 1);
    for (size_t i = atomic_fetch_add(&loop->next, 1); i < loop->count; i = atomic_fetch_add(&loop->next, 1))
        loop->body(loop->context, i, worker);
    return NULL;
}

void parallel_for(unsigned jobs, size_t count, ParallelBody *body, void *context)
{
    Loop loop = {.body = body, .context = context, .count = count};
    size_t wanted = MIN((size_t)MAX(jobs, 1U), count);
    pthread_t *threads = xcalloc(wanted, sizeof(pthread_t));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    size_t started = 0;
    while (started < wanted && pthread_create(&threads[started], &attributes, work, &loop) == 0)
        started++;
    if (!started)
        work(&loop);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&attributes);
    free(threads);
}
