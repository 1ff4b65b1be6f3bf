import numpy as np
import pytest

from bedside_app.domain.errors import BedsideError
from tests.support.tables import clean_table, essence


def with_cells(column, *values):
    table = clean_table().astype({column: object})
    table.loc[2 : 1 + len(values), column] = values
    return table


@pytest.mark.parametrize(
    "codes",
    [[999], ["999.0"], [99], [-1], [-9], [-999], [9999, 888], [97, 98, 99], [777], [-8, -9]],
)
def test_a_code_among_the_scores_stops(study, codes):
    with pytest.raises(BedsideError, match=r"column naming: .* looks like a code.*--missing"):
        study(with_cells("naming", *codes))


@pytest.mark.parametrize("codes", [["999.0"], [-1], [97, 98, 99]])
def test_a_code_can_be_named_as_missing_or_as_a_score(study, codes):
    table = with_cells("naming", *codes)
    gaps = essence(study(with_cells("naming", *[None] * len(codes))))
    assert essence(study(table, missing=[f"{float(code):g}" for code in codes])) == gaps
    assert essence(study(table, missing=[f"naming={code}" for code in codes])) == gaps
    assert not np.isnan(study(table, missing=["none"]).values).any()


def test_naming_one_code_does_not_excuse_another(study):
    with pytest.raises(BedsideError, match=r"'-9' looks like a code"):
        study(with_cells("naming", 999, -9), missing=["999"])


def test_a_usual_code_within_the_range_of_the_scores_is_a_score(study):
    table = clean_table().assign(span=np.arange(24) % 12 * 9, trails=np.arange(24) % 7 - 1.0 * 3)
    assert study(table).values.shape == (24, 3)


def test_nine_on_a_short_scale_is_a_code(study):
    with pytest.raises(BedsideError, match=r"column span: '9' looks like a code"):
        study(clean_table().assign(span=[9, *np.arange(23) % 5]))


@pytest.mark.parametrize("code", ["999", "-1", "9", "unknown", "Not known"])
def test_a_code_among_the_labels_is_no_group(study, code):
    table = with_cells("group", code, code).replace({"left": "1", "right": "2"})
    with pytest.raises(BedsideError, match=r"row 4, column group: .* looks like a code"):
        study(table)
    assert study(table, missing=[f"group={code}"]).groups == ["1", "2"]


def test_an_id_is_never_a_code(study):
    assert len(study(with_cells("id", "99"), missing=["99"]).labels) == 24


@pytest.mark.parametrize("value", [5555, 410])
def test_any_value_very_far_out_stops(study, value):
    with pytest.raises(BedsideError, match=f"row 4, column naming: '{value}'.*naming=none"):
        study(with_cells("naming", value))


def test_codes_of_a_short_scale_do_not_hide_each_other(study):
    with pytest.raises(BedsideError, match=r"'8' looks like a code.*'9' in row 3"):
        study(clean_table().assign(span=[8, 9, *np.arange(22) % 5]))


def test_the_lowest_score_of_a_long_scale_is_no_code_unless_it_repeats(study):
    scores = [-1, 2, 5, *(np.arange(21) * 5 % 21 * 3 + 9)]
    assert study(clean_table().assign(span=scores)).values[0, 1] == -1
    with pytest.raises(BedsideError, match="'-1' looks like a code"):
        study(clean_table().assign(span=[-1, -1, *scores[:-2]]))
