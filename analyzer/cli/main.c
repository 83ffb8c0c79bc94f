/* The program: reads the command line, runs the command, and reports its failure. */
#include <malloc.h>
#include <signal.h>

#include "cli/output.h"

enum { HEAP_STEP = 64 << 20, LARGEST_IN_HEAP = 1 << 20 };

static ExitStatus run(Invocation *invocation, Error *error)
{
    if (!invocation->help && !invocation->version)
        return invocation->command->run(invocation, error);
    Buffer text = {0};
    if (invocation->help)
        help_print(&text, invocation);
    else
        output_line(&text, "keylint " KEYLINT_VERSION);
    return output_finish(&text, error);
}

int main(int count, char **arguments)
{
    /* A closed pipe or a limit on file size then fails the write, which is reported and cleaned up. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Each parse frees what the next will need, so the heap keeps it and grows in large steps. */
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);

    Arena arena = {0};
    Invocation invocation;
    Error error = {0};
    bool parsed = invocation_parse(&arena, count, arguments, &invocation, &error);
    ExitStatus status = parsed ? run(&invocation, &error) : EXIT_MISUSE;
    if (status == EXIT_MISUSE)
        complain("", error.message);
    arena_free(&arena);
    return (int)status;
}
