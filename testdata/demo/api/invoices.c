#include <string.h>

#include "shop.h"

/* Each shop numbers its invoices from 1001. */
char *get_invoice(memcached_st *memcached, int shop_id, int number)
{
    char key[KEY_SIZE];
    invoice_key(key, sizeof key, number);

    size_t length;
    uint32_t flags;
    memcached_return_t result;
    char *invoice = memcached_get(memcached, key, strlen(key), &length, &flags, &result);
    if (invoice)
        return invoice;

    invoice = query_invoice(shop_id, number);
    memcached_set(memcached, key, strlen(key), invoice, strlen(invoice) + 1, 3600, 0);
    return invoice;
}
