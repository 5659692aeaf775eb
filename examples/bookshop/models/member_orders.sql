select sale.id, sale.placed_on, sale.genre, sale.total, buyer.tier
from {{ source('till', 'orders') }} as sale
join {{ source('crm', 'customers') }} as buyer on buyer.id = sale.buyer_id
where sale.placed_on >= '2026-07-01' and buyer.tier in ('gold', 'silver')
