#include <stdio.h>

#include "shop.h"

void orders_key(char *key, size_t size, int shop_id, int customer_id)
{
    snprintf(key, size, "orders:v1:%d:%d", shop_id, customer_id);
}

void invoice_key(char *key, size_t size, int number)
{
    snprintf(key, size, "invoice:v1:%d", number);
}

void customer_key(char *key, size_t size, int shop_id, int customer_id)
{
    snprintf(key, size, "customer:%d:%d", shop_id, customer_id);
}
