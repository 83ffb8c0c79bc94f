#include "tests/support/servers.h"

#include <arpa/inet.h>
#include <check.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/sym.h"

enum { POLL_MICROSECONDS = 5000, MAX_POLLS = 6000 };

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int new_socket(void)
{
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    if (descriptor < 0)
        abort();
    return descriptor;
}

static int free_port(void)
{
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    int probe = new_socket();
    ck_assert_int_eq(bind(probe, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(getsockname(probe, (struct sockaddr *)&address, &size), 0);
    close(probe);
    return ntohs(address.sin_port);
}

static bool is_listening(int port)
{
    struct sockaddr_in address = loopback(port);
    int probe = new_socket();
    bool listening = connect(probe, (struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return listening;
}

/* The last of `command` is the option that takes the port. */
static Server start(const char *const *command, const char *const *options)
{
    Server server = {.port = free_port()};
    Arena arena = {0};
    SymList words = {0};
    for (; *command; command++)
        PUSH(&arena, words, *command);
    PUSH(&arena, words, sym_printf("%d", server.port));
    for (; options && *options; options++)
        PUSH(&arena, words, *options);
    PUSH(&arena, words, NULL);
    server.process = fork();
    ck_assert_int_ge(server.process, 0);
    if (!server.process) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(words.items[0], (char *const *)words.items);
        _exit(EXIT_FAILURE);
    }
    for (int polls = 0; !is_listening(server.port); polls++) {
        ck_assert_msg(polls < MAX_POLLS && !waitpid(server.process, NULL, WNOHANG), "%s did not start",
                      words.items[0]);
        usleep(POLL_MICROSECONDS);
    }
    arena_free(&arena);
    return server;
}

Server server_start_redis(const char *const *options)
{
    return start((const char *[]){"redis-server", "--bind", "127.0.0.1", "--save", "", "--port", NULL},
                 options);
}

/* memcached refuses to run as root unless it is told to, and ignores `-u` for anyone else. */
Server server_start_memcached(const char *const *options)
{
    return start((const char *[]){"memcached", "-l", "127.0.0.1", "-U", "0", "-u", "root", "-p", NULL},
                 options);
}

void server_stop(Server *server)
{
    kill(server->process, SIGKILL);
    waitpid(server->process, NULL, 0);
}
