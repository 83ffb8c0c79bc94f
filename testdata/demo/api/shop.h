/* The shop API: each request is answered from a cache, or else from the database. */
#ifndef SHOP_H
#define SHOP_H

#include <hiredis/hiredis.h>
#include <libmemcached/memcached.h>

enum { KEY_SIZE = 96 };
enum order_status { ORDER_OPEN, ORDER_SHIPPED };

struct customer {
    int id;
    int points;
    char name[32];
};

void orders_key(char *key, size_t size, int shop_id, int customer_id);
void invoice_key(char *key, size_t size, int number);
void customer_key(char *key, size_t size, int shop_id, int customer_id);

/* The caller frees each text. */
char *query_orders(int shop_id, int customer_id, enum order_status status);
char *query_invoice(int shop_id, int number);
void query_customer(int shop_id, int customer_id, struct customer *customer);

char *get_orders(redisContext *redis, int shop_id, int customer_id, enum order_status status);
char *get_invoice(memcached_st *memcached, int shop_id, int number);
void get_customer(redisContext *redis, int shop_id, int customer_id, struct customer *customer);

#endif
