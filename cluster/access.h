/* How to reach a secured cluster, and as which user. Each text is interned or NULL, so that the
 * struct can simply be copied. */
#pragma once

#include <glib.h>

typedef struct {
    const char *proxy; /* HOST:PORT of a SOCKS5 proxy, which also looks names up */
    const char *cacert, *cert, *key, *key_password;
    const char *host;        /* the gateway's, as it is connected to */
    const char *server_name; /* what that host is called in certificates and Kerberos */
    /* Only for the gateway: */
    const char *principal;
    const char *do_as;
    const char *headers; /* "Name: value" lines. The values are secret. */
} Access;

/* The name that `host` must have in its certificate and in Kerberos. */
const char *access_name_of(const Access *access, const char *host);
/* The file of trusted certificates: `cacert`, or else $SSL_CERT_FILE. NULL if neither is set. */
const char *access_trusted_file(const Access *access);
/* Replaces with stars any secret that a server has repeated in `text`. */
void access_scrub(const Access *access, char *text);
