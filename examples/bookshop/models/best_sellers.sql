{{ config(target='reports') }}

select genre, sum(orders)::integer as orders, sum(revenue)::decimal(12, 2) as revenue
from {{ ref('genre_sales') }}
group by genre
order by revenue desc
