/* A worker is this same program, started again under another name: a fork alone could inherit a lock that
 * another thread holds. It serves jobs on a socket, and never reaches main(). */
#include "frontend/clang/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKER_SOCKET = 3, MEMORY_GIB = 4 };

static const char WORKER_NAME[] = "keylint-clang-worker";

/* The limit is on top of what is mapped already, since a sanitizer starts with terabytes. */
static void limit_resources(void)
{
    char pages[32] = "";
    int status = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (status >= 0 && read(status, pages, sizeof pages - 1) > 0) {
        rlim_t limit = strtoull(pages, NULL, 10) * (rlim_t)getpagesize() + ((rlim_t)MEMORY_GIB << 30);
        setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
    }
    if (status >= 0)
        close(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* Being a constructor, it also makes a worker of any test program that lowers C. */
__attribute__((constructor)) static void serve_if_worker(void)
{
    if (strcmp(program_invocation_name, WORKER_NAME) != 0)
        return;
    limit_resources();
    signal(SIGALRM, SIG_DFL);
    Arena arena = {0};
    for (Job job; job_receive(WORKER_SOCKET, &arena, &job); arena_reset(&arena)) {
        alarm(job.seconds);
        Answer answer = work_on(&arena, &job);
        alarm(0);
        if (!answer_send(WORKER_SOCKET, &answer))
            break;
    }
    _exit(0);
}

/* Gives an errno. */
static int start_worker(Worker *worker)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], WORKER_SOCKET);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    /* The rest of our environment could add include paths, or make libclang write files. */
    const char *libraries = getenv("LD_LIBRARY_PATH");
    char *const environment[] = {"LIBCLANG_DISABLE_CRASH_RECOVERY=1", "LIBCLANG_NOTHREADS=1",
                                 libraries ? (char *)sym_printf("LD_LIBRARY_PATH=%s", libraries) : NULL,
                                 NULL};
    char *const arguments[] = {(char *)WORKER_NAME, NULL};
    int failure = posix_spawn(&worker->process, "/proc/self/exe", &actions, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    worker->socket = ends[0];
    if (failure)
        close(worker->socket);
    return failure;
}

/* Gives its wait status. An idle worker ends when its socket closes. */
static int end_worker(Worker worker)
{
    int status = 0;
    shutdown(worker.socket, SHUT_RDWR);
    close(worker.socket);
    TEMP_FAILURE_RETRY(waitpid(worker.process, &status, 0));
    return status;
}

Sym workers_run(WorkerPool *pool, Arena *arena, const Job *job, Answer *answer)
{
    pthread_mutex_lock(&pool->lock);
    Worker worker = pool->idle.count ? pool->idle.items[--pool->idle.count] : (Worker){0};
    pthread_mutex_unlock(&pool->lock);
    int failure = worker.process ? 0 : start_worker(&worker);
    if (failure)
        return sym_printf("a process for libclang cannot be started: %s", strerror(failure));
    if (job_send(worker.socket, job) && answer_receive(worker.socket, arena, answer)) {
        pthread_mutex_lock(&pool->lock);
        PUSH(&pool->arena, pool->idle, worker);
        pthread_mutex_unlock(&pool->lock);
        return NULL;
    }
    int status = end_worker(worker);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return sym_printf("libclang did not finish within the limit of %u s", job->seconds);
    return sym_printf("libclang crashed on it, or passed the limit of %d GiB of memory", MEMORY_GIB);
}

void workers_end(WorkerPool *pool)
{
    EACH(worker, pool->idle)
        shutdown(worker->socket, SHUT_RDWR);
    EACH(worker, pool->idle)
        end_worker(*worker);
    arena_free(&pool->arena);
}
