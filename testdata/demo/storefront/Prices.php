<?php

namespace Storefront;

final class Prices
{
    public function __construct(private \Redis $redis, private Catalog $catalog)
    {
    }

    public function find(int $shopId, int $productId): array
    {
        $key = "price:v2:$shopId:$productId";
        $json = $this->redis->get($key);
        if ($json === false) {
            $json = json_encode($this->catalog->price($shopId, $productId));
            $this->redis->setex($key, 3600, $json);
        }
        return json_decode($json, true);
    }

    public function change(int $shopId, int $productId, int $cents): void
    {
        $this->catalog->setPrice($shopId, $productId, $cents);
        $this->redis->del("price:v1:$shopId:$productId");
    }
}
