#include "lsp/server.h"

#include <string.h>

#include "base/json_write.h"
#include "lsp/answers.h"
#include "lsp/wire.h"

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    NOT_INITIALIZED = -32002,
};

enum { FILE_CREATED = 1 };

/* `"change": 1` asks for the whole text each time, so the server's copy cannot drift from the editor's. */
static const char INITIALIZE_RESULT[] =
    "{\"capabilities\": {"
    "\"positionEncoding\": \"utf-16\","
    "\"textDocumentSync\": {\"openClose\": true, \"change\": 1, \"save\": true},"
    "\"hoverProvider\": true,"
    "\"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]},"
    "\"workspace\": {\"workspaceFolders\": {\"supported\": true, \"changeNotifications\": true}}},"
    "\"serverInfo\": {\"name\": \"keylint\", \"version\": \"" KEYLINT_VERSION "\"}}";

static const char WATCH_PARAMS[] =
    "{\"registrations\": [{\"id\": \"files\", \"method\": \"workspace/didChangeWatchedFiles\","
    "\"registerOptions\": {\"watchers\": [{\"globPattern\": \"**/*\"}]}}]}";

/* Follows the names down from `json`; NULL where one is missing. */
#define MEMBER(json, ...) member((json), (const char *const[]){__VA_ARGS__, NULL})
#define TEXT(json, ...) cJSON_GetStringValue(MEMBER(json, __VA_ARGS__))

static const cJSON *member(const cJSON *json, const char *const *names)
{
    for (; *names; names++)
        json = cJSON_GetObjectItemCaseSensitive(json, *names);
    return json;
}

static const cJSON *first_of(const cJSON *list)
{
    return cJSON_IsArray(list) ? list->child : NULL;
}

/* Takes `id`, which may be NULL, and `body`. */
static void send_message(Server *server, cJSON *id, const char *method, const char *name, cJSON *body)
{
    cJSON *message = cJSON_CreateObject();
    json_add_text(message, "jsonrpc", "2.0");
    if (id)
        cJSON_AddItemToObject(message, "id", id);
    if (method)
        json_add_text(message, "method", method);
    cJSON_AddItemToObject(message, name, body);
    frame_append(&server->out, message);
}

static void refuse(Server *server, const cJSON *id, int code, const char *why)
{
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", code);
    json_add_text(error, "message", why);
    send_message(server, id ? cJSON_Duplicate(id, false) : cJSON_CreateNull(), NULL, "error", error);
}

static void publish(Server *server, const Document *document, cJSON *diagnostics)
{
    cJSON *params = cJSON_CreateObject();
    json_add_text(params, "uri", document->uri);
    cJSON_AddNumberToObject(params, "version", document->version);
    cJSON_AddItemToObject(params, "diagnostics", diagnostics);
    send_message(server, NULL, "textDocument/publishDiagnostics", "params", params);
}

void server_publish(Server *server)
{
    if (server->phase != PHASE_RUNNING)
        return;
    workspace_analyse(&server->workspace);
    for (Document *document = server->workspace.documents; document; document = document->next) {
        if (document->unpublished)
            publish(server, document, document_diagnostics(&server->scratch, &server->workspace, document));
        document->unpublished = false;
    }
    arena_reset(&server->scratch);
}

static void set_folders(Server *server, const cJSON *folders, bool present)
{
    for (const cJSON *folder = first_of(folders); folder; folder = folder->next)
        workspace_set_folder(&server->workspace, path_of_uri(TEXT(folder, "uri")), present);
}

static cJSON *on_initialize(Server *server, const cJSON *params)
{
    server->phase = PHASE_RUNNING;
    server->watches = cJSON_IsTrue(
        MEMBER(params, "capabilities", "workspace", "didChangeWatchedFiles", "dynamicRegistration"));
    workspace_set_folder(&server->workspace, path_of_uri(TEXT(params, "rootUri")), true);
    set_folders(server, MEMBER(params, "workspaceFolders"), true);
    return cJSON_Parse(INITIALIZE_RESULT);
}

static void on_initialized(Server *server, const cJSON *params __attribute__((unused)))
{
    if (server->watches)
        send_message(server, cJSON_CreateString("watch"), "client/registerCapability", "params",
                     cJSON_Parse(WATCH_PARAMS));
}

static cJSON *on_shutdown(Server *server, const cJSON *params __attribute__((unused)))
{
    server->phase = PHASE_SHUT_DOWN;
    return cJSON_CreateNull();
}

static Document *document_of(Server *server, const cJSON *params)
{
    return workspace_find(&server->workspace, TEXT(params, "textDocument", "uri"));
}

static void set_text(Document *document, const cJSON *params, const char *text)
{
    if (!document || !text)
        return;
    const cJSON *version = MEMBER(params, "textDocument", "version");
    document->version = version ? version->valueint : 0;
    document->text.length = 0;
    buffer_puts(&document->text, text);
    document->edited = true;
}

/* With an editor that does not watch the disk, opening and saving are the times to look at it. */
static void on_save(Server *server, const cJSON *params)
{
    Document *document = document_of(server, params);
    if (document)
        document->unpublished = true;
    if (!server->watches || !document)
        workspace_reopen(&server->workspace);
}

static void on_open(Server *server, const cJSON *params)
{
    const char *text = TEXT(params, "textDocument", "text");
    Document *document =
        text ? workspace_open(&server->workspace, TEXT(params, "textDocument", "uri")) : NULL;
    set_text(document, params, text);
    if (document)
        on_save(server, params);
}

static void on_change(Server *server, const cJSON *params)
{
    for (const cJSON *change = first_of(MEMBER(params, "contentChanges")); change; change = change->next)
        if (!cJSON_IsObject(MEMBER(change, "range")))
            set_text(document_of(server, params), params, TEXT(change, "text"));
}

static void on_close(Server *server, const cJSON *params)
{
    Document *document = document_of(server, params);
    if (!document)
        return;
    publish(server, document, cJSON_CreateArray());
    workspace_close(&server->workspace, document);
}

static void on_files(Server *server, const cJSON *params)
{
    for (const cJSON *change = first_of(MEMBER(params, "changes")); change; change = change->next) {
        Sym path = path_of_uri(TEXT(change, "uri"));
        if (path)
            workspace_notice(&server->workspace, path,
                             cJSON_GetNumberValue(MEMBER(change, "type")) == FILE_CREATED);
    }
}

static void on_folders(Server *server, const cJSON *params)
{
    set_folders(server, MEMBER(params, "event", "removed"), false);
    set_folders(server, MEMBER(params, "event", "added"), true);
}

static void on_configuration(Server *server, const cJSON *params __attribute__((unused)))
{
    workspace_reopen(&server->workspace);
}

static bool read_point(const cJSON *json, Point *point)
{
    const cJSON *line = MEMBER(json, "line");
    const cJSON *character = MEMBER(json, "character");
    if (!cJSON_IsNumber(line) || !cJSON_IsNumber(character))
        return false;
    *point = (Point){line->valueint, character->valueint};
    return true;
}

static cJSON *on_hover(Server *server, const cJSON *params)
{
    Point point;
    if (!read_point(MEMBER(params, "position"), &point))
        return NULL;
    server_publish(server);
    return document_hover(&server->scratch, document_of(server, params), point);
}

static cJSON *on_actions(Server *server, const cJSON *params)
{
    Range range;
    if (!read_point(MEMBER(params, "range", "start"), &range.start) ||
        !read_point(MEMBER(params, "range", "end"), &range.end))
        return NULL;
    const cJSON *kind = first_of(MEMBER(params, "context", "only"));
    bool wanted = !kind;
    for (; kind; kind = kind->next)
        wanted |= cJSON_IsString(kind) && strcmp(kind->valuestring, "quickfix") == 0;
    if (!wanted)
        return cJSON_CreateArray();
    server_publish(server);
    return document_actions(&server->scratch, &server->workspace, document_of(server, params), range);
}

typedef struct {
    const char *name;
    cJSON *(*answer)(Server *server, const cJSON *params); /* NULL for wrong parameters */
    void (*hear)(Server *server, const cJSON *params);
} Method;

static const Method METHODS[] = {
    {"initialize", .answer = on_initialize},
    {"initialized", .hear = on_initialized},
    {"shutdown", .answer = on_shutdown},
    {"textDocument/didOpen", .hear = on_open},
    {"textDocument/didChange", .hear = on_change},
    {"textDocument/didSave", .hear = on_save},
    {"textDocument/didClose", .hear = on_close},
    {"textDocument/hover", .answer = on_hover},
    {"textDocument/codeAction", .answer = on_actions},
    {"workspace/didChangeWatchedFiles", .hear = on_files},
    {"workspace/didChangeWorkspaceFolders", .hear = on_folders},
    {"workspace/didChangeConfiguration", .hear = on_configuration},
};

static Method method_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if (strcmp(METHODS[i].name, name) == 0)
            return METHODS[i];
    return (Method){0};
}

static void answer_request(Server *server, const cJSON *id, Method method, const cJSON *params)
{
    bool initializes = method.answer == on_initialize;
    cJSON *result = NULL;
    if (server->phase == PHASE_NEW && !initializes)
        refuse(server, id, NOT_INITIALIZED, "the first request must be `initialize`");
    else if (server->phase == PHASE_SHUT_DOWN)
        refuse(server, id, INVALID_REQUEST, "the server is shut down");
    else if (server->phase == PHASE_RUNNING && initializes)
        refuse(server, id, INVALID_REQUEST, "the server is already initialized");
    else if (!method.answer)
        refuse(server, id, METHOD_NOT_FOUND, "keylint has no such request");
    else if (!(result = method.answer(server, params)))
        refuse(server, id, INVALID_PARAMS, "a position needs a line and a character");
    else
        send_message(server, cJSON_Duplicate(id, false), NULL, "result", result);
}

void server_receive(Server *server, const cJSON *message, const char *problem)
{
    const char *name = TEXT(message, "method");
    const cJSON *id = MEMBER(message, "id");
    bool usable_id = cJSON_IsNumber(id) || cJSON_IsString(id);
    if (!name && (MEMBER(message, "result") || MEMBER(message, "error"))) {
        /* The answer to the one request that the server makes, which is to watch the disk. */
        server->watches &= !MEMBER(message, "error");
        return;
    }
    if (!message)
        refuse(server, NULL, PARSE_ERROR, problem);
    else if (!name || (id && !usable_id))
        refuse(server, usable_id ? id : NULL, INVALID_REQUEST,
               "a message needs a method, and its id must be a number or a string");
    else if (id)
        answer_request(server, id, method_named(name), MEMBER(message, "params"));
    else if (strcmp(name, "exit") == 0)
        server->exited = true;
    else if (server->phase == PHASE_RUNNING && method_named(name).hear)
        method_named(name).hear(server, MEMBER(message, "params"));
}

void server_free(Server *server)
{
    workspace_free(&server->workspace);
    arena_free(&server->scratch);
    buffer_free(&server->out);
}
