/* Real servers for tests, each on a free loopback port. One that a test leaves running ends with the test. */
#pragma once

#include <sys/types.h>

typedef struct {
    pid_t process;
    int port;
} Server;

/* `options` is more arguments, ended by a NULL; it may itself be NULL. The server is listening on return. */
Server server_start_redis(const char *const *options);
Server server_start_memcached(const char *const *options);
void server_stop(Server *server);
