/* OpenSSL is loaded on first use, since linking it would slow the start of every other command. */
#include "audit/tls.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <pthread.h>
#include <string.h>

#define LIBRARY "libssl.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION)

// clang-format off
#define FUNCTIONS(X) \
    X(TLS_client_method) X(SSL_CTX_new) X(SSL_CTX_free) X(SSL_CTX_ctrl) X(SSL_CTX_set_verify) \
    X(SSL_CTX_set_default_verify_paths) X(SSL_CTX_load_verify_file) X(SSL_CTX_use_certificate_chain_file) \
    X(SSL_CTX_use_PrivateKey_file) X(SSL_CTX_check_private_key) X(SSL_new) X(SSL_free) X(SSL_ctrl) \
    X(SSL_set_fd) X(SSL_connect) X(SSL_read) X(SSL_write) X(SSL_get_error) X(SSL_get_verify_result) \
    X(SSL_get0_peer_certificate) X(X509_check_host) X(X509_check_ip_asc) X(X509_verify_cert_error_string) \
    X(ERR_peek_error) X(ERR_clear_error) X(ERR_reason_error_string)
// clang-format on

#define DECLARE(name) __typeof__(name) *name;
#define RESOLVE(name) loaded = loaded && (openssl.name = (__typeof__(name) *)dlsym(library, #name));

static struct {
    FUNCTIONS(DECLARE)
} openssl;

static bool loaded;

static void load(void)
{
    void *library = dlopen(LIBRARY, RTLD_NOW);
    loaded = library != NULL;
    FUNCTIONS(RESOLVE)
}

struct Tls {
    SSL_CTX *context;
    SSL *session;
};

const char *tls_problem(void)
{
    unsigned long code = openssl.ERR_peek_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : openssl.ERR_reason_error_string(code);
    return reason ? reason : "the connection was closed";
}

static bool configure(SSL_CTX *context, const AuditOptions *options, Error *error)
{
    openssl.SSL_CTX_ctrl(context, SSL_CTRL_SET_MIN_PROTO_VERSION, TLS1_2_VERSION, NULL);
    openssl.SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    if (!options->tls_ca)
        openssl.SSL_CTX_set_default_verify_paths(context);
    else if (!openssl.SSL_CTX_load_verify_file(context, options->tls_ca))
        return fail(error, "--tls-ca: cannot use %s: %s", options->tls_ca, tls_problem());
    if (!options->tls_cert)
        return true;
    if (!openssl.SSL_CTX_use_certificate_chain_file(context, options->tls_cert))
        return fail(error, "--tls-cert: cannot use %s: %s", options->tls_cert, tls_problem());
    const char *key = options->tls_key ? options->tls_key : options->tls_cert;
    return (openssl.SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM) &&
            openssl.SSL_CTX_check_private_key(context)) ||
           fail(error, "--tls-key: %s holds no key for the certificate: %s", key, tls_problem());
}

static bool is_ip(const char *host)
{
    struct in6_addr binary;
    return inet_pton(AF_INET, host, &binary) == 1 || inet_pton(AF_INET6, host, &binary) == 1;
}

static bool certifies(X509 *certificate, const char *host)
{
    return (is_ip(host) ? openssl.X509_check_ip_asc(certificate, host, 0)
                        : openssl.X509_check_host(certificate, host, 0, 0, NULL)) == 1;
}

static bool handshake(SSL *session, int socket, const Address *address, Error *error)
{
    /* A cluster often lists addresses, while its nodes' certificate has the name in the URL. */
    const char *named = address->named_host ? address->named_host : address->host;
    const char *server_name = is_ip(address->host) ? named : address->host;
    if (!is_ip(server_name))
        openssl.SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
                         (void *)server_name);
    openssl.SSL_set_fd(session, socket);
    int result = openssl.SSL_connect(session);
    long verdict = openssl.SSL_get_verify_result(session);
    if (verdict != X509_V_OK)
        return fail(error, "its certificate is not trusted: %s; --tls-ca names a private authority",
                    openssl.X509_verify_cert_error_string(verdict));
    if (result != 1)
        return fail(error, "the TLS handshake failed: %s; is TLS on at this port?",
                    openssl.SSL_get_error(session, result) == SSL_ERROR_WANT_READ ? "no answer"
                                                                                  : tls_problem());
    X509 *certificate = openssl.SSL_get0_peer_certificate(session);
    return (certificate && (certifies(certificate, address->host) || certifies(certificate, named))) ||
           fail(error, "its certificate is not for %s", address->host);
}

static bool begin(Tls *tls, int socket, const Address *address, const AuditOptions *options, Error *error)
{
    tls->context = openssl.SSL_CTX_new(openssl.TLS_client_method());
    if (tls->context && !configure(tls->context, options, error))
        return false;
    tls->session = openssl.SSL_new(tls->context);
    return tls->session ? handshake(tls->session, socket, address, error)
                        : fail(error, "cannot start TLS: %s", tls_problem());
}

Tls *tls_start(int socket, const Address *address, const AuditOptions *options, Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!loaded) {
        fail(error, "TLS needs OpenSSL's " LIBRARY ", which is in Debian's package libssl3");
        return NULL;
    }
    openssl.ERR_clear_error();
    Tls *tls = xcalloc(1, sizeof *tls);
    if (begin(tls, socket, address, options, error))
        return tls;
    tls_free(tls);
    return NULL;
}

static ssize_t outcome(const Tls *tls, int result)
{
    int kind = openssl.SSL_get_error(tls->session, result);
    if (kind == SSL_ERROR_SSL)
        errno = EPROTO;
    return kind == SSL_ERROR_NONE || kind == SSL_ERROR_ZERO_RETURN ? MAX(result, 0) : -1;
}

ssize_t tls_read(Tls *tls, void *data, size_t size)
{
    return outcome(tls, openssl.SSL_read(tls->session, data, (int)MIN(size, INT_MAX)));
}

ssize_t tls_write(Tls *tls, const void *data, size_t size)
{
    return outcome(tls, openssl.SSL_write(tls->session, data, (int)MIN(size, INT_MAX)));
}

void tls_free(Tls *tls)
{
    if (!tls)
        return;
    openssl.SSL_free(tls->session);
    openssl.SSL_CTX_free(tls->context);
    free(tls);
}
