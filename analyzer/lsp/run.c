/* `keylint lsp`: carries messages between the standard streams and the server. */
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/commands.h"
#include "lsp/server.h"
#include "lsp/wire.h"

enum { READ_BYTES = 64 * 1024 };

static bool deliver(Server *server, Error *error)
{
    bool sent = descriptor_write(STDOUT_FILENO, server->out.data, server->out.length);
    server->out.length = 0;
    return sent || fail(error, "cannot write to standard output: %s", strerror(errno));
}

static bool input_within(int milliseconds)
{
    return TEMP_FAILURE_RETRY(poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, milliseconds)) != 0;
}

/* The end of the input ends the server, so that it cannot outlive an editor that has crashed. */
static bool wait_for_more(Server *server, Inbox *inbox, Error *error)
{
    if (!input_within(0))
        server_publish(server);
    if (!deliver(server, error))
        return false;
    char bytes[READ_BYTES];
    input_within(-1);
    ssize_t count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, bytes, sizeof bytes));
    if (count < 0)
        return fail(error, "cannot read standard input: %s", strerror(errno));
    inbox_add(inbox, bytes, (size_t)count);
    server->exited = count == 0;
    return true;
}

static bool serve(Server *server, Inbox *inbox, Error *error)
{
    while (!server->exited) {
        cJSON *message = NULL;
        Frame frame = inbox_take(inbox, &message, error);
        if (frame == FRAME_WHOLE)
            server_receive(server, message, error->message);
        cJSON_Delete(message);
        if (frame == FRAME_BROKEN ||
            !(frame == FRAME_WHOLE ? deliver(server, error) : wait_for_more(server, inbox, error)))
            return false;
    }
    return true;
}

ExitStatus run_lsp(Invocation *invocation, Error *error)
{
    Server server = {.workspace = {.options = invocation->project, .stats = invocation->stats}};
    Inbox inbox = {0};
    bool served = serve(&server, &inbox, error);
    buffer_free(&inbox.bytes);
    server_free(&server);
    if (!served)
        return EXIT_MISUSE;
    /* The protocol asks for status 1 where no `shutdown` came first. */
    return server.phase == PHASE_SHUT_DOWN ? EXIT_CLEAN : EXIT_BLOCKED;
}
