"""Reading tables, matching them to a model, and writing them."""

import csv
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import inference
from inference import LimitError, ModelError, Network
from inference.learning.assigning import cases_of, row_findings
from inference.learning.new_nodes import rebinned
from inference.learning.shifts import largest_shifts
from tests.networks import build, edit, rows

CLEAN = "Größe,Wet,Depth\nélevé,true,0.5\nbas,false,12\nbas,,1500.25\n"
STATES = [[0, 0, 0], [1, 1, 1], [1, -1, 2]]


@pytest.fixture
def file(tmp_path):
    def write(content, name="cases.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture(scope="module")
def site():
    network = build(Größe=("élevé bas", "", None), Wet=("true false", "", None))
    ends = {"shallow": (0, 1), "deep": (1, 1000), "abyss": (1000, None)}
    states = [{"name": name, "interval": interval} for name, interval in ends.items()]
    return edit(network, "add_node", name="Depth", states=states)


def states_of(network, data, matching=None):
    return cases_of(network, inference.read_data(data), matching)[0].states.tolist()


def workbook(*cells):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in cells:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def written(sheet):
    sheet.write_csv(saved := io.BytesIO())
    return list(csv.reader(io.StringIO(saved.getvalue().decode(), newline="")))


def columns(data, network=None, **matching):
    sheet = inference.read_data(pd.DataFrame(data))
    found = inference.preview(network or Network(), sheet, matching)
    return {column.name: column for column in found.columns}


def new_states(data):
    found = inference.preview(Network(), inference.read_data(pd.DataFrame({"X": data})))
    return [state.name for state in found.command.commands[0].states]


MESSY = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "grouped digits": CLEAN.replace(",", ";").replace(".", ",").replace("1500", "1.500"),
    "title": "Survey, 2024\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\r\n\r\n,,\r\n"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "end mark": CLEAN + "\x1a",
    "gzip": gzip.compress(CLEAN.encode()),
    "case and spaces": CLEAN.upper().replace(",", " , "),
    "spaces around quotes": CLEAN.replace(",true,", ', "true" ,'),
    "margins": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "words for missing": CLEAN.replace(",,", ",NA,"),
    "Excel": workbook(
        ["Survey"], [], ["Größe", "Wet", "Depth"],
        ["élevé", True, 0.5], ["bas", False, 12.0], [], ["bas", None, "1500,25"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", MESSY)
def test_a_messy_file_reads_as_the_clean_one(kind, site, file):
    assert states_of(site, file(MESSY[kind])) == STATES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Wet\n", "no rows"),
        ("true,1\nfalse,2\n", "No column matches a node"),
        ("Wet,Depth\ntrue,1\n\ntrue,1,5\n", "Row 4 has 3 cells, but the header has 2"),
        ('Wet,Depth\ntrue,1\n"true,2\nfalse,3\n', "Line 3 .* quotation mark"),
        ("Wet\ntrue\ntr\0ue\n", "Line 3 is not text"),
        (
            "Title\n\nWet,Depth\ntrue,1\n\ndamp,1\n",
            "Row 6 has 'damp' in the column 'Wet'.* call it missing",
        ),
        ("Depth\n5\n-1\n", "Row 3 has '-1'"),
        ('Wet,Depth\ntrue,"1,234"\n', "Row 2 has '1,234'.*decimal mark"),
        ("Wet;Depth\ntrue;1.234\n", "Row 2 has '1.234'.*decimal mark"),
        (gzip.compress(CLEAN.encode())[:-9], "cannot be decompressed"),
        (MESSY["Excel"][:900], "damaged"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
    ],
    ids=range(13),
)
def test_a_refusal_names_its_cause(content, message, site, file):
    with pytest.raises(ModelError, match=message):
        inference.fit(site, file(content))


def test_text_with_a_workbooks_name_is_refused(file):
    with pytest.raises(ModelError, match=r"not an \.xlsx workbook"):
        inference.read_data(file(CLEAN, "cases.XLSX"))


def test_an_identifier_is_not_said_to_match_no_node(site):
    data = pd.DataFrame({"Site ID": [1, 2], "Wet": ["true", "false"], "Soil": ["clay", "clay"]})
    assert inference.score(site, data, "Wet").notices == ["These columns match no node: 'Soil'."]


def test_a_new_column_stays_with_its_node_through_a_renaming_and_is_new_without_it():
    data = {"X": ["a", "b"]}
    network = inference.learn(pd.DataFrame(data)).network
    kept = {"X": {"use": "new", "node": columns(data)["X"].node}}
    renamed = edit(network, "update_node", node="X", name="Y")
    assert states_of(renamed, pd.DataFrame(data), {"columns": kept}) == [[0], [1]]
    assert columns(data, columns=kept)["X"].use == "new"


def test_an_ambiguous_number_is_settled_by_its_column_or_by_the_user(site, file):
    def depths(content, **matching):
        return [row[2] for row in states_of(site, file(content), matching)]

    assert depths("Wet;Depth\n;1,234\n;0,5\n") == [1, 0]
    assert depths("Wet;Depth\n;1,234\n;0.5\n") == [2, 0]
    assert depths("Wet;Depth\n;1,234\n", decimal=".") == [2]
    assert depths(workbook(["Depth"], [1.234], ["1,234"]), decimal=",") == [1, 1]
    with pytest.raises(ModelError, match="decimal mark"):
        inference.learn(file("A;B\n" + "".join(f"y;{n},234\n" for n in range(1, 20))))


def test_columns_name_the_steps_of_a_model_with_time(file):
    network = edit(build(Rain=("y n", "", None)), "update_model", horizon=1)
    data = file("rain[1],Rain[0],Rain\ny,n,y\n")
    assert states_of(network, data) == [[1, 0]]
    (row,) = row_findings(network, inference.read_data(data), None, 0, 1)
    assert [(each.node, each.step) for each in row.findings] == [
        (network["Rain"].id, step) for step in (1, 0)
    ]
    assert "as in 'Rain[0]'" in " ".join(inference.fit(network, data).notices)


def test_odd_headers_short_rows_and_idle_columns_are_told(site, file):
    told = " ".join(
        inference.fit(site, file("Wet,Wet,,count\ntrue,x,y,3\nfalse\n,Total\n")).notices
    )
    for words in (
        "end of rows 3, 4",
        "a total",
        "'Wet (2)'",
        "'Column 3'",
        "match no node",
        "as the weight",
    ):
        assert words in told


def test_limits_stop_what_unpacks_to_too_much(file, monkeypatch):
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 100_000)
    monkeypatch.setenv("BELIEFBOARD_MAX_DATA_BYTES", "50000")
    monkeypatch.setenv("BELIEFBOARD_MAX_DATA_CELLS", "8")
    for content in (bomb.getvalue(), gzip.compress(b"A\n" * 50_000), b"A\n" * 50_000):
        with pytest.raises(LimitError, match="DATA_BYTES"):
            inference.read_data(file(content))
    with pytest.raises(LimitError, match="DATA_CELLS"):
        inference.read_data(file(CLEAN))


def test_a_state_is_never_missing_and_never_a_position(file):
    network = build(A=("None NA ?", "", None), B=("2 1", "", None))
    network = edit(network, "update_node", node="B", title="Number of legs")
    data = file("a,number of  legs\nNone,1.0\nNA,2\n?,?\n*,01\nna,NA\n")
    assert states_of(network, data) == [[0, 1], [1, 0], [2, -1], [-1, 1], [1, -1]]


def test_the_gaps_that_spreadsheets_and_r_write_are_missing(site, file):
    gaps = ["N/A", "n/a", "#N/A", "NaN", "nan"]
    data = file("Wet,Depth\n" + "".join(f"{gap},{gap}\n" for gap in gaps))
    assert states_of(site, data) == [[-1, -1, -1]] * len(gaps)


def test_names_match_however_their_words_are_parted_but_numbers_and_units_count(file):
    network = build(WaterTemp=("Very_cold 1-5", "", None), Z=("a b", "", None))
    network = edit(network, "update_node", node="Z", title="Road density (km/km2)")
    assert states_of(network, file("water temp,road_density\nvery cold,b\n")) == [[0, 1]]
    found = columns({"water.temp": ["15"], "Road density (mi)": ["b"]}, network)
    assert found["water.temp"].unmatched == 1
    miles = found["Road density (mi)"]
    assert (miles.use, miles.resembles) == ("new", network["Z"].id)


def test_a_yes_or_no_node_takes_the_other_words_for_those(file):
    network = build(Trout=("Absent Present", "", None))
    assert states_of(network, file("Trout\n1\n0\nY\nFALSE\n")) == [[1], [0], [1], [0]]
    unknown = {"missing": ["0", "N"]}
    assert states_of(network, file("Trout\n0\n0.0\nn\nno\n"), unknown) == [[-1], [-1], [-1], [0]]


def test_a_preview_counts_the_numbers_in_each_interval_and_leaves_out_notes(site):
    found = columns({"Depth": [0.5, 3, 7, None], "Notes": ["ok", "ok", "ok", ""]}, site)
    assert found["Depth"].state_counts == [1, 2, 0]
    assert found["Notes"].use == "ignore"


def treated():
    network = edit(build(Weed=("many few", "", None)), "add_node", name="Spray", kind="decision")
    network = edit(network, "add_arc", parent="Spray", child="Weed")
    network = edit(network, "add_node", name="Wet")
    cells = {"rows": [["yes"], ["no"]], "states": ["many"], "values": [[0.1], [0.6]]}
    return edit(network, "set_cells", node="Weed", **cells)


def test_cases_that_lack_a_decision_do_not_teach_what_it_does(file):
    fitted = inference.fit(treated(), file("Weed,Wet\nmany,yes\nmany,no\nfew,no\n"))
    assert rows(fitted.network, "Weed")[:, 0].tolist() == [0.1, 0.6]
    assert any("were kept: 'Weed'" in notice for notice in fitted.notices)


def test_a_decision_can_be_given_for_every_row(file):
    network, matching = treated(), {"decided": {"Spray": "no"}}
    data = file("Weed,Wet\nmany,yes\nmany,no\nmany,no\n")
    found = inference.fit(network, data, matching=matching)
    fitted = found.network
    assert found.log_likelihood == pytest.approx(np.log(0.9**3 * (1.5 / 4) * (2.5 / 4) ** 2))
    assert rows(fitted, "Weed")[:, 0] == pytest.approx([0.1, (3 + 0.6) / 4])
    (shift,) = largest_shifts(network, fitted)
    assert (shift.before, shift.after, shift.cases) == pytest.approx((0.6, 0.9, 3))
    assert shift.given == {network["Spray"].id: network["Spray"].state_named("no").id}
    scored = inference.score(network, data, "Weed", matching=matching).to_pandas()
    assert scored["P(Weed=many)"].tolist() == pytest.approx([0.6] * 3)
    first = row_findings(network, inference.read_data(data), matching, 0, 1)[0]
    assert first.findings[-1].state == shift.given[first.findings[-1].node]


def test_only_a_decision_can_be_given_for_every_row(file):
    fitted = inference.fit(treated(), file("Wet\nyes\n"), matching={"decided": {"Weed": "few"}})
    assert any("nothing was decided for them: 'Weed'" in notice for notice in fitted.notices)


def test_a_matching_maps_columns_values_and_weights(site, file):
    data = file("rain,n,Depth\ndamp,3,-999.0\nFalse,1,5\nunsure,9,5\n")
    rain = {"node": "Wet", "values": {"damp": "true", "unsure": None}}
    matching = {"columns": {"rain": rain, "n": {"use": "weight"}}, "missing": ["-999"]}
    fitted = inference.fit(site, data, matching=matching, prior_weight=0).network
    assert rows(fitted, "Wet") == pytest.approx([0.75, 0.25])
    assert rows(fitted, "Depth") == pytest.approx([0, 1, 0])
    with pytest.raises(ModelError, match=r"Row 2 has '-999\.0'.* weight"):
        inference.fit(
            site, file("Wet,w\ntrue,-999.0\n"), matching={"columns": {"w": {"use": "weight"}}}
        )
    with pytest.raises(ModelError, match="no column 'rain'"):
        inference.fit(site, file(CLEAN), matching=matching)


def test_a_preview_and_a_row_show_what_matches_nothing(site, file):
    sheet = inference.read_data(file("Wet,Depth\ntrue,5\ntrue,\ndamp,5\n"))
    found = inference.preview(site, sheet)
    wet, depth = found.columns
    assert [(v.value, v.count, v.line, v.status) for v in wet.values] == [
        ("damp", 1, 4, "unmatched"),
        ("true", 2, 2, "matched"),
    ]
    assert (wet.unmatched, depth.missing, depth.cuts) == (1, 1, [1, 1000])
    assert found.nodes_without_data == [site["Größe"].id]
    (row,) = row_findings(site, sheet, None, 2, 10)
    assert (row.line, row.unmatched) == (4, {"Wet": "damp"})
    assert [finding.state for finding in row.findings] == [site["Depth"].state("deep").id]


def test_identifiers_dates_and_free_text_do_not_become_nodes():
    count = range(30)
    found = columns(
        {
            "serial": [(7 * n) % 30 + 1 for n in count],
            "PatientID": [n // 2 * 17 for n in count],
            "Seen": [f"2024-03-{n % 3 + 1:02}" for n in count],
            "Remark": [f"said {n}" for n in count],
            "Income": [(n * 7919) % 1000 for n in count],
            "freq": [n % 3 for n in count],
        }
    )
    assert [name for name in found if found[name].use == "new"] == ["Income", "freq"]
    assert [name for name in found if not found[name].reason] == ["Income"]


@pytest.mark.parametrize(
    "order",
    [["Low", "Medium", "High"], ["yes", "no"], ["<5", "5-9", "10+"], ["-1", "2", "10"]],
)
def test_new_states_come_in_their_natural_order(order):
    assert new_states([*order[::-1], *order, f" {order[0].upper()}"]) == order


def test_each_rule_finds_its_cuts():
    data = {"X": np.arange(101) ** 2 / 100, "Class": np.where(np.arange(101) < 30, "a", "b")}

    def cuts(**binning):
        return columns(data, binning=binning)["X"].cuts

    assert cuts(method="width", count=4) == [25, 50, 75]
    assert cuts(method="supervised", target="Class") == [9]
    assert set(np.bincount(np.digitize(data["X"], cuts(method="count", count=4)))) == {25, 26}
    assert columns(data, columns={"X": {"cuts": [7, 3]}})["X"].cuts == [3, 7]


def test_supervised_bins_only_halve_a_column_of_noise():
    random = np.random.default_rng(0)
    data = {f"X{n}": random.normal(70, 9, 400).round(1) for n in range(20)}
    rule = {"method": "supervised", "target": "Class"}
    found = columns({**data, "Class": random.choice(["a", "b"], 400)}, binning=rule)
    for name, numbers in data.items():
        assert found[name].cuts == pytest.approx([np.median(numbers)], abs=0.5)


def test_bins_are_found_again_from_the_given_rows_alone():
    numbers = np.arange(101) / 2
    sheet = inference.read_data(pd.DataFrame({"X": numbers, "Y": numbers}))
    network = inference.learn(sheet, matching={"binning": {"method": "width", "count": 2}}).network
    again = rebinned(network, sheet.take(np.arange(41)), None, keep="Y")
    assert again["X"].states == ("below 10", "10 or more")
    assert again["Y"].states == ("below 25", "25 or more")


def test_many_distinct_cells_are_matched_taken_and_written(site, file):
    cells = [[f"{n / 7:.6f}", "ab"[n % 2]] for n in range(7_000)]
    sheet = inference.read_data(file("X,Y\n" + "".join(f"{x},{y}\n" for x, y in cells)))
    assert written(sheet)[1:] == cells
    depths = [row[2] for row in states_of(site, sheet, {"columns": {"X": {"node": "Depth"}}})]
    assert depths == [0] * 7 + [1] * 6_993
    assert written(sheet.take([6_999, 3]))[1:] == [cells[6_999], cells[3]]


def test_none_is_a_value(file):
    learned = inference.learn(file("Pain\nNone\nNone\nMild\nMild\n")).network
    assert learned["Pain"].states == ("None", "Mild")
    assert rows(learned, "Pain") == pytest.approx([0.5, 0.5])


def test_incomplete_rows_count(file):
    network = build(A=("y n", "", None), B=("y n", "A", None))
    data = file("A,B\ny,y\ny,y\ny,n\ny,\nn,n\nn,n\n,y\n")
    fitted = inference.fit(network, data, prior_weight=0).network
    assert rows(fitted, "A")[0] == pytest.approx(5 / 7, abs=1e-5)
    assert rows(fitted, "B")[:, 0] == pytest.approx([0.75, 0], abs=1e-5)


def test_a_node_with_35_parents_is_refused_at_once():
    data = pd.DataFrame({f"X{n}": ["y", "n"] for n in range(36)})
    with pytest.raises(ModelError, match="'X0' is required to have 35 parents"):
        inference.learn(data, required=[(f"X{n}", "X0") for n in range(1, 36)])
    with pytest.raises(ModelError, match=r"X0.*2,147,483,648"):
        inference.learn(data, required=[(f"X{n}", "X0") for n in range(1, 31)], most_parents=30)


def test_scoring_keeps_the_input_and_marks_what_it_cannot_score(file):
    test = ("y n odd", "D", [[0.9, 0.1, 0], [0.1, 0.9, 0]])
    network = build(D=("y n", "", [0.01, 0.99]), T=test, U=test)
    good = 'id,T,U\n007,Y ,y\n"a,b",y,\n,,\n'
    header, *scored = written(inference.score(network, file(good), "D"))
    assert header == ["id", "T", "U", "P(D=y)", "P(D=n)"]
    assert [row[:3] for row in scored] == [["007", "Y ", "y"], ["a,b", "y", ""], ["", "", ""]]
    assert [float(row[3]) for row in scored] == pytest.approx([0.45, 1 / 12, 0.01], abs=1e-14)
    marked = inference.score(network, file(good + "4,odd,y\n5,y,what\n"), "D")
    assert marked.impossible == 2
    assert [row[3:] for row in written(marked)[4:]] == [
        ["", "", "Impossible under the model"],
        ["", "", "The value of 'U' matches no state"],
    ]
    assert "Row 6 has 'what'" in " ".join(marked.notices)


@pytest.mark.parametrize("name", ["cases.csv", "cases.tsv.gz"])
def test_exported_text_stays_text_and_reads_back(name, tmp_path):
    states = ["=1+1", "+x", "-", "@a", "'=b", "-5", "-1.5e-3", "1,5", 'a;=1"', "NA", "x\ny"]
    network = edit(Network(), "add_node", name="=A", states=states)
    drawn = inference.sample(network, 200, seed=3)
    assert {row[0] for row in written(drawn)} == {
        *("'=A", "'=1+1", "'+x", "'-", "'@a", "''=b"),
        *states[5:],
    }
    drawn.save(tmp_path / name)
    expected = [[states.index(state)] for state in drawn.to_pandas()["=A"]]
    assert states_of(network, tmp_path / name) == expected


def test_a_sample_follows_its_seed_and_findings():
    network = build(A=("y n", "", [0.3, 0.7]), B=("y n", "A", [[0.9, 0.1], [0.2, 0.8]]))
    first, same, other = (
        inference.sample(network, 20_000, seed=seed, findings={"B": "y"}).to_pandas()
        for seed in (1, 1, 2)
    )
    assert first.equals(same)
    assert not first.equals(other)
    assert (first["A"] == "y").mean() == pytest.approx(0.658537, abs=0.015)


def test_an_interrupted_save_leaves_the_old_file(file):
    def interrupt(share, stage):
        raise KeyboardInterrupt

    path = file(CLEAN)
    with pytest.raises(KeyboardInterrupt):
        inference.read_data(path).save(path, interrupt)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [CLEAN.encode()]
