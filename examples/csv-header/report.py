from sales.revenue import load_sales, revenue_by_sku

print(revenue_by_sku(load_sales()).to_string())
