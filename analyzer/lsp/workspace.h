/* The editor's open documents, and the projects that they are in, kept open and up to date. */
#pragma once

#include "gate/gate.h"

/* One root that has an open document. */
typedef struct Project {
    Sym root;
    Program *program;     /* NULL when it is to be opened, or could not be */
    uint64_t config_text; /* a hash of the configuration's file when it was opened */
    uint32_t reloads;     /* files read again since the last report */
    bool current;         /* nothing has changed since the report was made */
    bool failed;          /* there is no report, and the error says why */
    Error error;
    Report report;
    Arena arena;
    struct Project *next;
} Project;

typedef struct Document {
    Sym uri;  /* as the editor spells it */
    Sym path; /* absolute, with no links */
    Buffer text;
    int version;
    bool edited;      /* the programs do not have this text yet */
    bool unpublished; /* the editor does not have its latest diagnostics */
    Project *project; /* NULL outside the editor's folders */
    struct Document *next;
} Document;

/* A zeroed value, with `options` set, is ready. */
typedef struct {
    ProgramOptions options;
    bool stats; /* say on standard error what each analysis took */
    Arena arena;
    SymList folders; /* the editor's; with none, every document is analysed */
    Document *documents;
    Project *projects;
} Workspace;

/* The real path of a `file:` URI, which need not exist yet; otherwise NULL. Takes NULL. */
Sym path_of_uri(const char *uri);

Document *workspace_find(const Workspace *workspace, const char *uri);
/* NULL when the URI is not a source file's. */
Document *workspace_open(Workspace *workspace, const char *uri);
void workspace_close(Workspace *workspace, Document *closed);
void workspace_set_folder(Workspace *workspace, Sym folder, bool present);

/* Something other than the editor has made, changed or removed this path. */
void workspace_notice(Workspace *workspace, Sym path, bool created);
/* Anything on disk may have changed. */
void workspace_reopen(Workspace *workspace);

/* Gives each document its project, and each project a current report. */
void workspace_analyse(Workspace *workspace);
/* After workspace_analyse(): the document in its project's report, or NULL when there is none. */
SourceFile *document_file(const Document *document);
void workspace_free(Workspace *workspace);
