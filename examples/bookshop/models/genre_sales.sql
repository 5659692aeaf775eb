select genres.genre, orders.tier, count(*) as orders, sum(orders.total) as revenue
from {{ ref('member_orders') }} as orders
join {{ ref('genres') }} as genres on genres.code = orders.genre
group by all
