import pytest


@pytest.fixture
def shop(repo):
    """A small Python project with a chain of calls, an override, a test and two functions of one name."""
    return repo.write(
        {
            "shop/__init__.py": "",
            "shop/store.py": """
                class Store:
                    def load(self, key):
                        return decode(key)


                class Cache(Store):
                    def load(self, key):
                        return None


                def decode(raw):
                    return raw
            """,
            "shop/orders.py": """
                from shop.store import Store


                def total(store: Store):
                    return store.load("total")


                def checkout():
                    return total(Store())


                def restock(anything):
                    return anything.load("stock")
            """,
            "shop/codec.py": """
                def decode(text):
                    return text


                def read():
                    return decode("")
            """,
            "tests/test_orders.py": """
                from shop.orders import checkout


                def test_checkout():
                    assert checkout()
            """,
        }
    )
