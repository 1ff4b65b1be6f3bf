from bedside_app.research.tables.write import csv_text


def test_text_is_guarded_and_numbers_are_not():
    text = csv_text(["a", "b"], [["=1+1", -2.5], ["'=1", None], ["'tis", ">100"]], missing="n/a")
    assert text.splitlines() == ["a,b", "'=1+1,-2.5", "''=1,n/a", "'tis,>100"]
