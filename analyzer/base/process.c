/* The child's three streams are files in memory, so neither side can block on the other. */
#include "base/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum { STREAM_COUNT = 3, SIGNAL_STATUS = 128 };

static bool spawn_and_wait(const char *const *arguments, const int *streams, int *status)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child = 0;
    int failure = posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    int how = 0;
    if (failure || TEMP_FAILURE_RETRY(waitpid(child, &how, 0)) < 0)
        return false;
    *status = WIFEXITED(how) ? WEXITSTATUS(how) : SIGNAL_STATUS + WTERMSIG(how);
    return true;
}

static bool rewound(int stream)
{
    return lseek(stream, 0, SEEK_SET) == 0;
}

static bool collect(int stream, Buffer *into)
{
    return rewound(stream) && descriptor_read(stream, into, SIZE_MAX);
}

bool process_run(const char *const *arguments, const Buffer *input, ProcessResult *result, Error *error)
{
    *result = (ProcessResult){0};
    int streams[STREAM_COUNT];
    int opened = 0;
    while (opened < STREAM_COUNT && (streams[opened] = memfd_create("stream", MFD_CLOEXEC)) >= 0)
        opened++;
    bool done = opened == STREAM_COUNT &&
                (!input || descriptor_write(streams[STDIN_FILENO], input->data, input->length)) &&
                rewound(streams[STDIN_FILENO]) && spawn_and_wait(arguments, streams, &result->status) &&
                collect(streams[STDOUT_FILENO], &result->out) &&
                collect(streams[STDERR_FILENO], &result->err);
    if (!done) {
        fail(error, "cannot run %s: %s", arguments[0], strerror(errno));
        process_result_free(result);
    }
    while (opened)
        close(streams[--opened]);
    return done;
}

void process_result_free(ProcessResult *result)
{
    buffer_free(&result->out);
    buffer_free(&result->err);
}
