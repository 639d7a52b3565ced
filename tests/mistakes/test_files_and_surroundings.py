def test_a_missing_comma_joins_two_modules(cured):
    cured("""
        --- app.py
        import importlib
        PLUGINS = [
            "json"  # <- suspect
            "csv",
        ]
        for plugin in PLUGINS:
            importlib.import_module(plugin)
        --- run
        python app.py
    """)


def test_strings_joined_on_purpose_need_no_comma(diagnoses):
    claims = diagnoses("""
        --- app.py
        TITLE = ("Monthly " "report")
        print({}["author"], TITLE)
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "No comma" in claim]


def test_json_has_a_trailing_comma(cured):
    cured("""
        --- settings.json
        {
          "note": "<- suspect",
        }
        --- app.py
        import json
        json.load(open("settings.json"))
        --- run
        python app.py
    """)


def test_json_lacks_a_comma_in_node(cured):
    cured("""
        --- settings.json
        {
          "note": "<- suspect"
          "port": 80
        }
        --- app.js
        JSON.parse(require("fs").readFileSync("settings.json", "utf8"));
        --- run
        node app.js
    """)


def test_a_sound_file_is_not_blamed_for_other_text(diagnoses):
    claims = diagnoses("""
        --- settings.json
        {"port": 80}
        --- app.py
        import json
        json.load(open("settings.json"))
        json.loads("<html>")
        --- run
        python app.py
    """)
    assert not [claim for claim in claims if "does not parse" in claim]


def test_a_cell_is_no_number(check):
    report = check("""
        --- stock.csv
        item,count
        <- suspect,n/a
        --- app.py
        import csv
        for row in csv.DictReader(open("stock.csv")):
            print(int(row["count"]))
        --- run
        python app.py
    """)
    assert "n/a" in report.suspects[0].summary


def test_a_table_that_is_not_read_is_not_blamed(diagnoses):
    claims = diagnoses("""
        --- stock.csv
        item,count
        tea,n/a
        --- app.py
        import sys
        print(int(sys.argv[1]))
        --- run
        python app.py n/a
    """)
    assert not [claim for claim in claims if "cannot take" in claim]


def test_a_path_names_the_wrong_folder(cured):
    cured("""
        --- data/stock.csv
        item
        --- app.py
        open("files/stock.csv")  # <- suspect
        --- run
        python app.py
    """)


def test_a_path_has_the_wrong_extension(cured):
    cured("""
        --- settings.yaml
        port: 80
        --- app.py
        open("settings.yml")  # <- suspect
        --- run
        python app.py
    """)


def test_the_script_is_not_the_data_file_of_the_same_name(diagnoses):
    claims = diagnoses("""
        --- report.py
        open("report.csv")
        --- run
        python report.py
    """)
    assert not [claim for claim in claims if "the project has" in claim]


def test_a_package_is_not_installed(explained):
    report = explained("""
        --- requirements.txt
        leftpadder
        --- app.py
        import leftpadder
        --- run
        python app.py
    """)
    assert report.verdict == "outside_code"


def test_a_misspelled_module_is_the_projects_fault(explained):
    report = explained("""
        --- invoices.py
        RATE = 2
        --- app.py
        import invoces
        --- run
        python app.py
    """)
    assert report.verdict != "outside_code"
