"""Made-up tables with headers as analysts have them, and the questions of `everyday.txt` with SQL for each."""

import csv
from datetime import date, timedelta
from pathlib import Path
from random import Random

COUNTRIES = {"France": "Europe", "Spain": "Europe", "Norway": "Europe", "Kenya": "Africa", "Ghana": "Africa"}
COUNTRIES |= {"Japan": "Asia", "India": "Asia", "United States": "Americas", "Peru": "Americas"}


def tables():
    random = Random(0)
    one, number = random.choice, random.randint

    def real(least, most):
        return round(random.uniform(least, most), 2)

    def maybe(value):
        return value if random.random() < 0.9 else None

    return {
        "penguins/penguins": [
            {
                "species": one(["Adelie", "Adelie", "Gentoo", "Chinstrap"]),
                "island": one(["Biscoe", "Dream", "Torgersen"]),
            }
            | {"bill_length_mm": real(32, 60), "bill_depth_mm": real(13, 21), "flipper_length_mm": number(170, 230)}
            | {
                "body_mass_g": maybe(number(2700, 6300)),
                "sex": maybe(one(["male", "female"])),
                "year": number(2007, 2009),
            }
            for _ in range(90)
        ],
        "titanic/titanic": [
            {"PassengerId": at, "Survived": number(0, 1), "Pclass": number(1, 3), "Name": f"Person{at}, Mx. A"}
            | {
                "Sex": one(["male", "female"]),
                "Age": maybe(number(1, 80)),
                "Fare": real(5, 300),
                "Embarked": one("SCQ"),
            }
            for at in range(1, 81)
        ],
        "gapminder/gapminder": [
            {"country": country, "continent": continent, "year": year, "lifeExp": real(40, 83)}
            | {"pop": number(10**6, 3 * 10**8), "gdpPercap": real(500, 50_000)}
            for country, continent in COUNTRIES.items()
            for year in (1997, 2002, 2007)
        ],
        "shop/customers": [
            {
                "customer_id": at,
                "name": name,
                "country": one(list(COUNTRIES)[:4]),
                "segment": one(["Retail", "Corporate"]),
            }
            for at, name in enumerate(["Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo"], 1)
        ],
        "shop/products": [
            {
                "product_id": at,
                "product_name": name,
                "category": one(["Furniture", "Lighting"]),
                "unit_price": real(5, 400),
            }
            for at, name in enumerate(["Desk", "Desk Lamp", "Chair", "Shelf", "Floor Lamp", "Stool"], 1)
        ],
        "shop/orders": [
            {"order_id": at, "customer_id": number(1, 8), "product_id": number(1, 5), "quantity": number(1, 9)}
            | {"order_date": date(2022, 1, 1) + timedelta(number(0, 700)), "amount": real(10, 900)}
            | {"status": one(["shipped", "shipped", "pending", "cancelled"])}
            for at in range(1, 71)
        ],
        "store/sales": [
            {"Order Date": date(2023, 1, 1) + timedelta(number(0, 500)), "Region": one(["East", "West", "North"])}
            | {
                "Country": one(list(COUNTRIES)[:5]),
                "Product": one(["Pen", "Ink", "Pad", "Clip"]),
                "Units Sold": number(1, 90),
            }
            | {"Sales": real(10, 900), "Profit": real(-90, 300), "Discount": one([0, 0.1, 0.2])}
            for _ in range(80)
        ],
    }


def write(folder):
    for name, rows in tables().items():
        (path := folder / f"{name}.csv").parent.mkdir(exist_ok=True)
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)


def questions():
    """Each world, question and SQL. A question with no SQL must be refused."""
    for line in Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            world = line.strip("[]")
        elif line and not line.startswith("#"):
            yield world, *map(str.strip, line.split("|"))
