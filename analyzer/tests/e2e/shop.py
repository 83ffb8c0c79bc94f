"""A small multi-tenant project, and faults to put in it."""

KEYS = """\
def orders_key(tenant_id, customer_id, status):
    return f"shop:{tenant_id}:orders:v1:{customer_id}:{status}"
"""

BROKEN_KEYS = KEYS.replace(":{status}", "")

ORDERS = """\
import json

import database
import redis
from keys import orders_key

r = redis.Redis()


def get_orders(tenant_id, customer_id, status):
    key = orders_key(tenant_id, customer_id, status)
    hit = r.get(key)
    if hit is not None:
        return json.loads(hit)
    rows = database.orders(tenant_id, customer_id, status)
    r.setex(key, 300, json.dumps(rows))
    return rows
"""

CLEAN = {"keys.py": KEYS, "orders.py": ORDERS}
BROKEN = {"keys.py": BROKEN_KEYS, "orders.py": ORDERS}


def cached(name: str, *, faulty: bool = False) -> str:
    """A module with one cached function. A faulty one leaves `page` out of its key."""
    page = "" if faulty else ":{page}"
    return f"""\
import json

import database
import redis

r = redis.Redis()


def get_{name}(tenant_id, owner_id, page):
    key = f"shop:{{tenant_id}}:{name}:v1:{{owner_id}}{page}"
    hit = r.get(key)
    if hit is not None:
        return json.loads(hit)
    rows = database.{name}(tenant_id, owner_id, page)
    r.setex(key, 300, json.dumps(rows))
    return rows
"""


# Cache code that does not parse.
UNREADABLE = ORDERS.replace("hit = r.get(key)", "hit = = r.get(key")
