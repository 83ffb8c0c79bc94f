#include "cli/progress.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_TICK_MS = 1000, TICK_MS = 100, MS_PER_SECOND = 1000, NS_PER_MS = 1000000 };

static const char ERASE_LINE[] = "\r\033[K";

struct Ticker {
    const Progress *progress;
    pthread_t thread;
    sem_t stop;
};

static bool stops_within(Ticker *ticker, long milliseconds)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    milliseconds += until.tv_nsec / NS_PER_MS;
    until.tv_sec += milliseconds / MS_PER_SECOND;
    until.tv_nsec = milliseconds % MS_PER_SECOND * NS_PER_MS;
    return sem_clockwait(&ticker->stop, CLOCK_MONOTONIC, &until) == 0;
}

static void show(const Progress *progress)
{
    if (atomic_load(&progress->keys))
        fprintf(stderr, "%skeylint: %u keys read", ERASE_LINE, atomic_load(&progress->keys));
    else
        fprintf(stderr, "%skeylint: %u files found, %u indexed, %u parsed", ERASE_LINE,
                atomic_load(&progress->found), atomic_load(&progress->indexed),
                atomic_load(&progress->lowered));
}

static void *tick(void *context)
{
    Ticker *ticker = context;
    if (stops_within(ticker, FIRST_TICK_MS))
        return NULL;
    do
        show(ticker->progress);
    while (!stops_within(ticker, TICK_MS));
    fputs(ERASE_LINE, stderr);
    return NULL;
}

Ticker *ticker_start(const Progress *progress)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return NULL;
    Ticker *ticker = xcalloc(1, sizeof *ticker);
    ticker->progress = progress;
    sem_init(&ticker->stop, 0, 0);
    if (pthread_create(&ticker->thread, NULL, tick, ticker) == 0)
        return ticker;
    free(ticker);
    return NULL;
}

void ticker_stop(Ticker *ticker)
{
    if (!ticker)
        return;
    sem_post(&ticker->stop);
    pthread_join(ticker->thread, NULL);
    sem_destroy(&ticker->stop);
    free(ticker);
}
