import pandas as pd


def load_sales():
    return pd.read_csv("data/sales.csv")


def revenue_by_sku(sales):
    revenue = sales["quantity"] * sales["price"]
    return revenue.groupby(sales["sku"]).sum()
