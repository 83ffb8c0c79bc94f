/* Stands in for the database: each answer is made from its arguments. */
#include <stdio.h>
#include <stdlib.h>

#include "shop.h"

enum { ROW_SIZE = 128 };

static char *new_row(void)
{
    char *row = malloc(ROW_SIZE);
    if (!row)
        abort();
    return row;
}

char *query_orders(int shop_id, int customer_id, enum order_status status)
{
    char *rows = new_row();
    snprintf(rows, ROW_SIZE, "%s orders of customer %d of shop %d", status == ORDER_OPEN ? "open" : "shipped",
             customer_id, shop_id);
    return rows;
}

char *query_invoice(int shop_id, int number)
{
    char *invoice = new_row();
    snprintf(invoice, ROW_SIZE, "invoice %d of shop %d: %.2f", number, shop_id, 120.0 * shop_id);
    return invoice;
}

void query_customer(int shop_id, int customer_id, struct customer *customer)
{
    *customer = (struct customer){.id = customer_id, .points = 50};
    snprintf(customer->name, sizeof customer->name, "customer %d of shop %d", customer_id, shop_id);
}
