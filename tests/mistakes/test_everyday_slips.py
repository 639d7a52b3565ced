def test_a_stripped_copy_is_thrown_away(cured):
    cured("""
        --- app.py
        def price(code):
            code.strip()  # <- suspect
            return {"tea": 3}[code]
        price(" tea ")
        --- run
        python app.py
    """)


def test_a_thrown_away_copy_is_found_whatever_the_variable_is_called(cured):
    cured("""
        --- app.py
        def quota(profile):
            profile.lower()  # <- suspect
            return {"admin": 3}[profile]
        quota("Admin")
        --- run
        python app.py
    """)


def test_a_copy_that_is_kept_is_no_mistake(diagnoses):
    claims = diagnoses("""
        --- app.py
        def price(code):
            code = code.strip()
            return {"tea": 3}[code]
        price(" milk ")
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "thrown away" in claim]


def test_a_computed_value_is_not_returned(cured):
    cured("""
        --- app.py
        def total(prices):
            sum(prices) * 2  # <- suspect
        print(total([1, 2]) + 1)
        --- run
        python app.py
    """)


def test_a_built_list_is_not_returned(cured):
    cured("""
        --- app.py
        def names(users):
            found = []
            for user in users:
                found.append(user.title())  # <- suspect
        print(len(names(["ann"])))
        --- run
        python app.py
    """)


def test_a_value_is_not_returned_in_javascript(cured):
    cured("""
        --- app.js
        function names(users) {
          users.map((user) => user.name); // <- suspect
        }
        console.log(names([{ name: "Ann" }]).length);
        --- run
        node app.js
    """)


def test_a_procedure_lacks_no_return(diagnoses):
    claims = diagnoses("""
        --- app.py
        def greet(name):
            print("Hello", name)
        greet("Ann").upper()
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "does not return it" in claim]


def test_the_base_constructor_is_not_called(check):
    report = check("""
        --- app.py
        class Account:
            def __init__(self):
                self.entries = []
        class Savings(Account):
            def __init__(self, rate):  # <- suspect
                self.rate = rate
        Savings(2).entries.append(1)
        --- run
        python app.py
    """)
    assert "super()" in report.suspects[0].summary


def test_a_base_constructor_that_would_not_help_is_not_asked_for(diagnoses):
    claims = diagnoses("""
        --- app.py
        class Account:
            def __init__(self):
                self.entries = []
        class Savings(Account):
            def __init__(self, rate):
                self.rate = rate
        print(Savings(2).owner)
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "never calls it" in claim]


def test_a_counter_needs_global(cured):
    cured("""
        --- app.py
        count = 0
        def visit():
            count += 1  # <- suspect
        visit()
        --- run
        python app.py
    """)


def test_a_counter_needs_nonlocal(cured):
    cured("""
        --- app.py
        def counter():
            count = 0
            def visit():
                count += 1  # <- suspect
            return visit
        counter()()
        --- run
        python app.py
    """)


def test_a_local_set_in_one_branch_needs_no_global(diagnoses):
    claims = diagnoses("""
        --- app.py
        label = "none"
        def describe(size):
            if size > 3:
                label = "big"
            return label
        describe(1)
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "hides the outer" in claim]


def test_a_default_list_is_shared(check):
    report = check("""
        --- cart.py
        def add(item, items=[]):  # <- suspect
            items.append(item)
            return items
        --- test_cart.py
        from cart import add
        def test_add():
            add("tea")
            assert add("milk") == ["milk"]
        --- run
        python -m pytest -q -p no:cacheprovider
    """)
    assert "mutable default" in report.suspects[0].summary


def test_a_default_list_that_is_never_used_is_not_blamed(diagnoses):
    claims = diagnoses("""
        --- cart.py
        def add(item, items=[]):
            items.append(item.upper())
            return items
        --- test_cart.py
        from cart import add
        def test_add():
            assert add("milk", []) == ["milk"]
        --- run
        python -m pytest -q -p no:cacheprovider
    """)
    assert not [claim for claim in claims if "shared between calls" in claim]


def test_a_variable_hides_a_built_in(check):
    report = check("""
        --- app.py
        sum = 0  # <- suspect
        print(sum([1, 2]))
        --- run
        python app.py
    """)
    assert "hides" in report.suspects[0].summary


def test_a_parameter_hides_an_import(check):
    report = check("""
        --- app.py
        import json
        def send(json):  # <- suspect
            return json.dumps(json)
        send({})
        --- run
        python app.py
    """)
    assert "hides" in report.suspects[0].summary


def test_a_variable_that_hides_nothing_is_not_renamed(diagnoses):
    claims = diagnoses("""
        --- app.py
        total = 0
        print(total([1, 2]))
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "hides" in claim]


def test_a_file_hides_a_standard_module(check):
    report = check("""
        --- random.py
        SEED = 4  # <- suspect
        --- app.py
        import random
        print(random.randint(1, 6))
        --- run
        python app.py
    """)
    assert "hides the module" in report.suspects[0].summary


def test_a_namesake_that_is_not_imported_hides_nothing(diagnoses):
    claims = diagnoses("""
        --- tools/random.py
        SEED = 4
        --- app.py
        import random
        print(random.roll(1, 6))
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "imported instead" in claim]


def test_a_generator_is_read_twice(cured):
    cured("""
        --- app.py
        def mean(rows):
            sizes = (len(row) for row in rows)
            total = sum(sizes)  # <- suspect
            return total / len(list(sizes))
        mean(["a"])
        --- run
        python app.py
    """)


def test_a_spent_map_leaves_max_nothing(cured):
    cured("""
        --- app.py
        def spread(cells):
            sizes = map(int, cells)
            low = min(sizes)  # <- suspect
            return max(sizes) - low
        spread(["1", "2"])
        --- run
        python app.py
    """)


def test_a_list_can_be_read_twice(diagnoses):
    claims = diagnoses("""
        --- app.py
        def mean(rows):
            sizes = [len(row) for row in rows]
            total = sum(sizes)
            return total / len(sizes)
        mean([])
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "only once" in claim]


def test_a_property_reads_itself(cured):
    cured("""
        --- app.py
        class User:
            def __init__(self):
                self._name = "Ann"
            @property
            def name(self):
                return self.name  # <- suspect
        User().name
        --- run
        python app.py
    """)


def test_a_javascript_setter_sets_itself(cured):
    cured("""
        --- app.js
        class User {
          set name(value) {
            this.name = value; // <- suspect
          }
        }
        new User().name = "Ann";
        --- run
        node app.js
    """)


def test_a_setter_may_read_its_property(diagnoses):
    claims = diagnoses("""
        --- app.py
        class User:
            @property
            def name(self):
                return ""
            @name.setter
            def name(self, value):
                if value != self.name:
                    self.rename(value)
            def rename(self, value):
                self.name = value
        User().name = "Ann"
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "calls the property itself" in claim]


def test_a_patch_misses_a_name_that_was_imported(cured):
    cured("""
        --- rates.py
        def fetch():
            return 1
        --- shop.py
        from rates import fetch
        def price():
            return 10 * fetch()
        --- test_shop.py
        from unittest.mock import patch
        from shop import price
        def test_price():
            with patch("rates.fetch", return_value=2):  # <- suspect
                assert price() == 20
        --- run
        python -m pytest -q -p no:cacheprovider
    """)


def test_a_patch_reaches_a_name_read_from_its_module(diagnoses):
    claims = diagnoses("""
        --- rates.py
        def fetch():
            return 1
        --- shop.py
        import rates
        def price():
            return 10 * rates.fetch()
        --- test_shop.py
        from unittest.mock import patch
        from shop import price
        def test_price():
            with patch("rates.fetch", return_value=2):
                assert price() == 30
        --- run
        python -m pytest -q -p no:cacheprovider
    """)
    assert not [claim for claim in claims if "the real one" in claim]


def test_returning_a_procedures_result_is_not_advised(diagnoses):
    claims = diagnoses("""
        --- app.py
        def announce(name):
            print(name)
        def greet(name):
            announce(name)
        greet("Ann").upper()
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "computes" in claim]


def test_objects_share_a_default_list_between_tests(check):
    check("""
        --- cart.py
        class Cart:
            def __init__(self, items=[]):  # <- suspect
                self.items = items
        --- test_cart.py
        from cart import Cart
        def test_fill():
            Cart().items.append("tea")
        def test_empty():
            assert Cart().items == []
        --- run
        python -m pytest -q -p no:cacheprovider
    """)


def test_a_dataclass_default_is_not_replaced_by_an_empty_one(explained):
    report = explained("""
        --- app.py
        from dataclasses import dataclass, field
        @dataclass
        class Box:
            sizes: list = field(default=[1, 2])
        --- run
        python app.py
    """)
    assert report.suspects
    assert not [suspect for suspect in report.suspects if suspect.fix and suspect.fix.edits]
