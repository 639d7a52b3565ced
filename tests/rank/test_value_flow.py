"""The place where the offending value was made is found, with the path that it took. Every failure here is a real run."""


def evidence_of(report, function):
    suspect = next(suspect for suspect in report.suspects if suspect.function == function)
    return suspect.evidence


def test_none_is_traced_through_two_calls_to_the_lookup_that_made_it(check):
    report = check(
        """
        --- shelf.py
        def look_up(books, title):
            return books.get(title)  # <- suspect
        --- app.py
        from shelf import look_up
        def label(book):
            return book.author
        def show(entry):
            print(label(entry))
        def main():
            found = look_up({}, "Emma")
            show(found)
        main()
        --- run
        python app.py
        """,
        top=3,
    )
    origin = evidence_of(report, "look_up")[0]
    assert [str(step.location) for step in origin.path] == [
        "app.py:3",
        "app.py:5",
        "app.py:8",
        "app.py:7",
        "shelf.py:2",
    ]
    assert "At shelf.py:2, `books.get(title)` gives None" in origin.text and "`book.author` at app.py:3" in origin.text


def test_a_function_that_can_reach_its_end_is_the_source_of_none(explained):
    report = explained(
        """
        --- rates.py
        def rate_for(country):
            if country == "de":
                return 19
            elif country == "fr":
                return 20
        --- app.py
        import rates
        def gross(net):
            rate = rates.rate_for("it")
            return net * rate
        gross(10)
        --- run
        python app.py
        """
    )
    assert "rate_for" in [suspect.function for suspect in report.suspects[:2]]
    assert "can end without a `return`" in evidence_of(report, "rate_for")[0].text


def test_the_writer_of_an_attribute_in_another_file_is_a_suspect(check):
    check(
        """
        --- link.py
        class Link:
            def open(self):
                self.channel = []
            def shut(self):
                self.channel = None  # <- suspect
        --- client.py
        from link import Link
        class Client(Link):
            def send(self, text):
                self.channel.append(text)
        client = Client()
        client.open()
        client.shut()
        client.send("hi")
        --- run
        python client.py
        """,
        top=2,
    )


def test_a_key_spelled_otherwise_puts_the_builder_beside_the_subscript(check):
    report = check(
        """
        --- rows.py
        def make_row(name):
            return {"name": name, "colour": "red"}  # <- suspect
        --- app.py
        from rows import make_row
        def paint(rows):
            for row in rows:
                print(row["color"])  # <- suspect
        paint([make_row("a")])
        --- run
        python app.py
        """,
        top=2,
    )
    assert any("colour" in evidence.text for evidence in evidence_of(report, "make_row"))


def test_a_module_constant_of_the_wrong_type_is_a_suspect(check):
    check(
        """
        --- limits.py
        RETRIES = "3"  # <- suspect
        --- app.py
        from limits import RETRIES
        def attempts():
            return range(RETRIES)
        attempts()
        --- run
        python app.py
        """,
        top=3,
    )


def test_a_missing_attribute_points_to_the_constructor(explained):
    report = explained(
        """
        --- meter.py
        class Meter:
            def __init__(self, unit):
                self.unit = unit
            def reset(self):
                self.readings = []
            def record(self, value):
                self.readings.append(value)
        Meter("kWh").record(3)
        --- run
        python meter.py
        """
    )
    assert {"Meter.__init__", "Meter.record"} <= {suspect.function for suspect in report.suspects[:3]}


def test_a_call_that_does_not_fit_points_to_the_signature(check):
    check(
        """
        --- mail.py
        def send(address, body):  # <- suspect
            return address, body
        --- app.py
        import mail
        def notify():
            mail.send("a", "b", urgent=True)  # <- suspect
        notify()
        --- run
        python app.py
        """,
        top=2,
    )


def test_the_cause_in_a_chain_outranks_the_wrapper_that_reported_it(check):
    check(
        """
        --- app.py
        class LoadError(Exception):
            pass
        def parse(text):
            fields = text.split(",")
            return fields[3]  # <- suspect
        def load(text):
            try:
                return parse(text)
            except IndexError as error:
                raise LoadError("bad input") from error
        load("a,b")
        --- run
        python app.py
        """
    )


def test_undefined_in_javascript_is_traced_to_the_search_that_found_nothing(check):
    report = check(
        """
        --- users.js
        function byName(users, name) {
          return users.find((user) => user.name === name); // <- suspect
        }
        module.exports = { byName };
        --- app.js
        const { byName } = require("./users");
        function greet(users) {
          const user = byName(users, "guest");
          return user.email;
        }
        greet([]);
        --- run
        node app.js
        """,
        top=2,
    )
    assert "undefined" in evidence_of(report, "byName")[0].text


def test_null_in_java_is_traced_to_the_method_that_returned_it(explained):
    report = explained(
        """
        --- src/shop/Stock.java
        package shop;
        class Stock {
            Item find(String name) {
                return null;
            }
            int weigh(String name) {
                Item item = find(name);
                return item.weight();
            }
        }
        --- trace
        Exception in thread "main" java.lang.NullPointerException: Cannot invoke "shop.Item.weight()" because "item" is null
        \tat shop.Stock.weigh(Stock.java:8)
        """
    )
    assert "returns `null`" in evidence_of(report, "Stock.find")[0].text


def test_nil_in_go_is_traced_to_the_function_that_returned_it(explained):
    report = explained(
        """
        --- go.mod
        module shop
        --- main.go
        package main
        func find(name string) *Item {
        \treturn nil
        }
        func weigh(name string) int {
        \titem := find(name)
        \treturn item.weight
        }
        --- trace
        panic: runtime error: invalid memory address or nil pointer dereference

        goroutine 1 [running]:
        main.weigh({0x4a, 0x3})
        \t/build/main.go:7 +0x1d
        """
    )
    assert "returns `nil`" in evidence_of(report, "find")[0].text


def test_jedi_settles_which_of_two_methods_made_the_value(explained):
    report = explained(
        """
        --- stores.py
        class Cold:
            def fetch(self):
                return None
        class Warm:
            def fetch(self):
                return None
        --- app.py
        from stores import Warm
        def main():
            stores = [Warm()]
            return stores[0].fetch().size
        main()
        --- run
        python app.py
        """
    )
    origins = {s.function for s in report.suspects if any(e.kind == "value_origin" for e in s.evidence)}
    assert origins == {"Warm.fetch"}


def test_a_subscript_that_fails_in_a_library_is_not_told_as_the_call_around_it(explained):
    report = explained('--- app.py\nimport os\nprint(os.environ["NO_SUCH_VARIABLE"])\n--- run\npython app.py\n')
    assert report.suspects and not any("`print`" in evidence.text for evidence in report.suspects[0].evidence)
