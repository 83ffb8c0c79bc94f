"""Sales reports, which are slow to compute."""

import hashlib
import json

import redis

cache = redis.Redis(host="cache")


def sales_report(warehouse, shop_id: int, filters: str):
    fingerprint = hashlib.sha256(filters.encode()).hexdigest()[:6]
    key = f"sales:v1:{shop_id}:{fingerprint}"
    hit = cache.get(key)
    if hit is not None:
        return json.loads(hit)
    rows = warehouse.sales(shop_id, filters)
    cache.set(key, json.dumps(rows), ex=3600)
    return rows
