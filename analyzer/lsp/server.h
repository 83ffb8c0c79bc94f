/* The language server's side of the conversation, one message at a time. Nothing here reads or writes. */
#pragma once

#include "lsp/workspace.h"

typedef enum { PHASE_NEW, PHASE_RUNNING, PHASE_SHUT_DOWN } Phase;

/* A zeroed value, with its workspace's options set, is ready. */
typedef struct {
    Workspace workspace;
    Phase phase;
    bool exited;
    bool watches; /* the editor tells of changes on disk */
    Arena scratch;
    Buffer out; /* framed messages that are to be sent */
} Server;

/* `message` is NULL when it is not JSON, and then `problem` says why. */
void server_receive(Server *server, const cJSON *message, const char *problem);
/* Analyses what has changed, and publishes the diagnostics. */
void server_publish(Server *server);
void server_free(Server *server);
