"""Runs what `export` and `points` write in the programs that it is for.

Those are ONNX Runtime, Chromium, LibreOffice and SQLite. `TACIT` names the program to test.
"""

import csv
import io
import itertools
import json
import math
import os
import random
import shutil
import sqlite3
import subprocess
from pathlib import Path

import numpy
import onnx
import onnxruntime
import openpyxl
import pytest
from playwright.sync_api import sync_playwright

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
TACIT = os.path.abspath(os.environ.get("TACIT", "target/debug/tacit"))
# Names that would be code, were they not kept as text.
SHOP, SHOPS = 'shop "a\'s" </script>', ["=1+1", "O'Hare", "</script><b>", "n*rth"]

DOMAIN = """
title = "Grants </script>"
scale = [0, 100]
[[criteria]]
name = "Eligible"
levels = ["No", "Yes"]
veto = ["No"]
[[criteria]]
name = "It's \\"new\\""
levels = ["=low", "so-so", "</script>", "high"]
[[criteria]]
name = "Match"
levels = ["0%", "25%", "50%"]
[[criteria]]
name = "Years"
levels = ["1", "2", "3", "4", "5"]
"""


def tacit(folder, *arguments):
    environment = os.environ | {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    done = subprocess.run(
        [TACIT, *map(str, arguments)], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def read(text):
    """CSV rows, without the apostrophe that guards a formula."""
    return [
        {k: v[1:] if v.startswith("'=") else v for k, v in row.items()} for row in csv.DictReader(io.StringIO(text))
    ]


def write(path, rows):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def sales():
    draw = random.Random(1)
    for _ in range(400):
        age, shop, size = draw.uniform(18, 80), draw.randrange(4), draw.lognormvariate(3, 1)
        drive = (age - 50) / 15 + shop - 1.5 + (size > 30)
        yield {
            "age": f"{age:.1f}" if draw.random() > 0.1 else "-999",
            SHOP: SHOPS[shop] if draw.random() > 0.1 else "",
            "size": f"{size:.2f}",
            "late": "yes" if drive + draw.gauss(0, 1) > 0.5 else "no",
            "van": ["small", "mid", "large"][min(2, max(0, int(1.5 + drive / 2 + draw.gauss(0, 0.4))))],
            "cost": f"{math.exp(drive / 3 + draw.gauss(0, 0.2)):.3f}",
        }


def network(folder, *options):
    write(folder / "sales.csv", list(sales()))
    tacit(folder, "train", "sales.csv", "--inputs", f"age,{SHOP},size", "-o", "model.json", *options)


def knowledge(folder, *options):
    """A simulated expert, for whom the better of two criteria counts."""
    (folder / "domain.toml").write_text(DOMAIN)
    draw, levels = random.Random(2), [["=low", "so-so", "</script>", "high"], ["0%", "25%", "50%"], list("12345")]
    rows = []
    for new, match, years in ([draw.randrange(len(it)) for it in levels] for _ in range(40)):
        rating = round(10 + 60 * max(new / 3, match / 2) + 7 * years)
        names = [it[at] for it, at in zip(levels, [new, match, years])]
        rows.append(dict(zip(["Eligible", 'It\'s "new"', "Match", "Years", "rating"], ["Yes", *names, rating])))
    write(folder / "sheet.csv", rows)
    tacit(folder, "rate", "domain.toml", "--expert", "ann", "--import", "sheet.csv", "-o", "model.json", *options)


def stored(name):
    return lambda folder: shutil.copy(FIXTURES / name, folder / "model.json")


MODELS = {
    "event": lambda it: network(it, "--target", "late"),
    "class": lambda it: network(it, "--target", "van"),
    "number": lambda it: network(it, "--target", "cost", "--increasing", "age"),
    "several": lambda it: network(it, "--target", "late,van,cost"),
    "paper": lambda it: network(it, "--target", "late,van,cost", "--method", "paper"),
    "no hidden units": lambda it: network(it, "--target", "cost", "--hidden", "0"),
    "knowledge": knowledge,
    "paper's knowledge": lambda it: knowledge(it, "--method", "paper"),
    "0.1 network": stored("model-1/default.json"),
    "0.1 paper": stored("model-1/paper.json"),
    "0.1 knowledge": stored("knowledge.json"),
    "0.1 paper's knowledge": stored("knowledge-paper.json"),
}


@pytest.fixture(scope="module", params=MODELS)
def folder(request, tmp_path_factory):
    """A model with its exports, and random cases for it: some with gaps, some out of range."""
    folder = tmp_path_factory.mktemp("model")
    MODELS[request.param](folder)
    tacit(folder, "export", "model.json", "-o", "model.onnx")
    tacit(folder, "export", "model.json", "-o", "model.html")
    page = (folder / "model.html").read_text()
    inputs = json.loads(page.split('type="application/json">')[1].split("</script>")[0])["inputs"]
    draw, is_network = random.Random(3), "knowledge" not in request.param

    def value(about, row):
        if row % 3 == 2 and about is not inputs[row % len(inputs)] and draw.random() < 0.5:
            return ""
        if "levels" in about:
            return "unheard of" if is_network and row % 10 == 9 else draw.choice(about["levels"])
        low, high = about["range"]
        return f"{low + (high - low) * draw.uniform(-0.2, 1.2):.4g}"

    write(folder / "cases.csv", [{it["name"]: value(it, row) for it in inputs} for row in range(60)])
    return folder


def cases_and_answers(folder):
    """The cases, and each numeric column that `predict` adds with its tolerance."""
    cases, rows = read((folder / "cases.csv").read_text()), read(tacit(folder, "predict", "model.json", "cases.csv"))
    answers = {}
    for name in (name for name in rows[0] if name not in cases[0] and not name.endswith("_decision")):
        try:
            column = numpy.array([float(row[name]) for row in rows])
        except ValueError:
            continue
        answers[name] = (column, 1e-4 * (1 if 0 <= column.min() <= column.max() <= 1 else numpy.ptp(column)))
    assert answers
    return cases, answers


def test_onnx_runtime_agrees_with_predict(folder):
    onnx.checker.check_model(folder / "model.onnx", full_check=True)
    session, (cases, answers) = onnxruntime.InferenceSession(folder / "model.onnx"), cases_and_answers(folder)
    for rows in [slice(None), slice(1)]:
        feed = {}
        for it in session.get_inputs():
            cells = [case[it.name] for case in cases[rows]]
            feed[it.name] = numpy.array(
                cells if "string" in it.type else [numpy.float32(cell or "nan") for cell in cells]
            )
        given = dict(zip((it.name for it in session.get_outputs()), session.run(None, feed)))
        assert list(given) == list(answers)
        for name, (expected, tolerance) in answers.items():
            numpy.testing.assert_allclose(given[name], expected[rows], rtol=0, atol=tolerance, err_msg=name)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which(os.environ.get("CHROMIUM", "chromium")), args=["--disable-background-networking"]
        )


def test_chromium_agrees_with_predict(folder, browser):
    page, (cases, answers), trouble = (
        browser.new_page(viewport={"width": 360, "height": 700}),
        cases_and_answers(folder),
        [],
    )
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url.endswith("model.html") or trouble.append(request.url))
    page.goto((folder / "model.html").as_uri())
    for row, case in enumerate(cases[:6]):
        for place, (name, cell) in enumerate(case.items()):
            field = page.locator(f"#input-{place}")
            assert field.get_attribute("name") == name
            field.fill(cell) if field.evaluate("it => it.tagName") == "INPUT" else field.select_option(value=cell)
        given = dict(page.eval_on_selector_all("output", "all => all.map(it => [it.name, Number(it.value)])"))
        for name, (expected, tolerance) in answers.items():
            assert given[name] == pytest.approx(expected[row], abs=tolerance), name
    assert "What moved it" in page.inner_text("#result") and not page.query_selector("b") and not trouble
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    if number := page.query_selector("input"):
        number.fill("1e9")
        assert "Outside what the model learned from" in page.inner_text("#result")
        number.fill("12 kg")
        assert not page.query_selector("output")
    page.close()


def expected_totals(folder):
    """Each case's total and outcome, added up by hand from the printed table; None if it has no row."""
    table = json.loads(tacit(folder, "points", "model.json", "--format", "json"))
    rows = read(tacit(folder, "points", "model.json"))

    def holds(level, cell):
        if level == cell or cell == "":
            return level in (cell, "(blank)")
        match level.split():
            case ["under", end]:
                return float(cell) < float(end)
            case [start, "and", "over"]:
                return float(cell) >= float(start)
            case [start, "to", "under", end]:
                return float(start) <= float(cell) < float(end)
        return level == "any number"

    cases, expected = read((folder / "cases.csv").read_text()), []
    for case in cases:
        own = [row for row in rows if holds(row["level"], case[row["input"]])]
        for name in (it for it in case if case[it] == "" and "rating" == table["outcome"]):
            levels = [row for row in rows if row["input"] == name]
            if not any(row.get("veto") for row in levels):
                own.append({"points": math.floor(numpy.mean([int(row["points"]) for row in levels]) + 0.5)})
        total = sum(int(row["points"]) for row in own)
        if any(row.get("veto") for row in own):
            expected.append((0, 0))
        else:
            expected.append(
                (total, table["by_total"][total]) if len(own) == len({it["input"] for it in rows}) else (None, None)
            )
    assert sum(total is not None for total, _ in expected) > 20
    return cases, [pair if None in pair else pytest.approx(pair, rel=1e-4) for pair in expected]


def typed(cell):
    """A cell as a spreadsheet takes it when it is pasted."""
    try:
        return float(cell[:-1]) / 100 if cell.endswith("%") else float(cell)
    except ValueError:
        return cell or None


@pytest.mark.parametrize("as_text", [True, False])
def test_sqlite_gives_the_totals(folder, as_text):
    cases, expected = expected_totals(folder)
    assert [(row[0], row[-1]) for row in in_sqlite(folder, cases, as_text)] == expected


def in_sqlite(folder, cases, as_text):
    """The columns that the query adds to each case."""
    tacit(folder, "points", "model.json", "-o", "points.sql")
    base, names = sqlite3.connect(":memory:"), ['"' + name.replace('"', '""') + '"' for name in cases[0]]
    base.execute(f"CREATE TABLE cases ({', '.join(names)})")
    rows = [[cell if as_text or cell.endswith("%") else typed(cell) for cell in case.values()] for case in cases]
    base.executemany(f"INSERT INTO cases VALUES ({', '.join('?' * len(names))})", rows)
    return [row[len(names) :] for row in base.execute((folder / "points.sql").read_text())]


def test_libreoffice_gives_the_totals(folder):
    cases, expected = expected_totals(folder)
    *given, after = in_libreoffice(folder, cases)
    assert [row[:2] for row in given] == expected and not any(after)


def in_libreoffice(folder, cases):
    """The total, outcome and veto of each case, and of the empty row after them."""
    tacit(folder, "points", "model.json", "-o", "points.xlsx")
    book = openpyxl.load_workbook(folder / "points.xlsx")
    # Pasted in another order, after a column that is no input.
    for row, cells in enumerate(
        [["id", *reversed(cases[0])]] + [[7, *map(typed, reversed(it.values()))] for it in cases], 1
    ):
        for column, value in enumerate(cells, 1):
            cell = book["Cases"].cell(row, column)
            cell.value = value
            cell.data_type = "s" if isinstance(value, str) else "n"
    book.save(folder / "pasted.xlsx")
    profile = f"-env:UserInstallation={(folder.parent / 'office').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "done", "pasted.xlsx"],
        cwd=folder,
        check=True,
    )
    scores = openpyxl.load_workbook(folder / "done/pasted.xlsx", data_only=True)["Scores"]
    return [
        tuple(None if it == "#N/A" else it for it in row) for row in scores.iter_rows(2, len(cases) + 2, 1, 3, True)
    ]


QUANTITIES = {
    "Seats": ["1-3", "4", "5", "6+"],
    "Price": ["$3M", "$2M", "$500k"],
    "Boot": ["under 12 cu ft", "12-15 cu ft", "over 15 cu ft"],
    "Share": ["0%", "25%", "50%"],
}


def test_real_cells_are_scored_as_predict_scores_them(tmp_path, browser):
    blocks = [f'[[criteria]]\nname = "{it}"\nlevels = {json.dumps(QUANTITIES[it])}\nordered = true' for it in QUANTITIES]
    blocks[0] += '\nveto = ["1-3"]'
    (tmp_path / "domain.toml").write_text("\n".join(['title = "Vans"\nscale = [0, 100]', *blocks]))
    places = itertools.product([1, 2, 3], range(3), range(3), range(3))
    sheet = [
        {it: QUANTITIES[it][at] for it, at in zip(QUANTITIES, case)} | {"rating": 3 + numpy.dot(case, [4, 19, 9, 11])}
        for case in places
    ]
    write(tmp_path / "sheet.csv", sheet)
    tacit(tmp_path, "rate", "domain.toml", "--expert", "ann", "--import", "sheet.csv", "-o", "model.json")
    readable = [
        ["4", "$2.5M", "14 cu ft", "10%"],
        ["6", "1,250,000", "12", "37.5%"],
        ["9", "750k", "15 CU FT", "80%"],
        ["5", "$4M", "15.1", "25%"],
        ["6+", "2.2", "11.9", ""],
        ["5", "", "over 15 cu ft", "50%"],
        ["2", "$1M", "20", "0%"],
    ]
    unreadable = [["", "$2M", "14", "0%"], ["many", "$2M", "14", "0%"]]
    unreadable += [["4", price, "14", "0%"] for price in ["2,5M", "1-2M", "2 km", "M"]]
    cases = [dict(zip(QUANTITIES, cells)) for cells in readable + unreadable]
    write(tmp_path / "cases.csv", cases[: len(readable)])
    predicted = [float(row["rating_pred"]) for row in read(tacit(tmp_path, "predict", "model.json", "cases.csv"))]
    expected = [pytest.approx(it, abs=2) for it in predicted] + [None] * len(unreadable)
    vetoed = [False] * 6 + [True, None, None] + [False] * 4
    for as_text in [True, False]:
        assert [row[1:] for row in in_sqlite(tmp_path, cases, as_text)] == list(zip(vetoed, expected))
    words = [{True: "yes", False: "no", None: None}[it] for it in vetoed]
    assert [row[1:] for row in in_libreoffice(tmp_path, cases)[:-1]] == list(zip(expected, words))

    tacit(tmp_path, "export", "model.json", "-o", "model.html")
    page = browser.new_page()
    page.goto((tmp_path / "model.html").as_uri())
    for place, number in enumerate(["4", "2.5", "14", "10"]):
        page.fill(f"#number-{place}", number)
    # The page cuts the space between levels along the other diagonal where a criterion's numbers fall.
    assert float(page.eval_on_selector("output", "it => it.value")) == pytest.approx(predicted[0], abs=0.1)


def test_a_gap_marker_is_blank_and_an_unreadable_number_has_no_total(tmp_path):
    network(tmp_path, "--target", "late")
    for file in ["points.sql", "model.onnx"]:
        tacit(tmp_path, "points" if "sql" in file else "export", "model.json", "-o", file)
    base, shop = sqlite3.connect(":memory:"), SHOP.replace('"', '""')
    base.execute(f'CREATE TABLE cases (age, "{shop}", size)')
    base.executemany(
        "INSERT INTO cases VALUES (?, ?, 20)", [(age, SHOPS[0]) for age in [None, -999, 18, "4,350", "old"]]
    )
    blank, marked, young, *unread = [row[3] for row in base.execute((tmp_path / "points.sql").read_text())]
    assert blank == marked != young and unread == [None, None]
    feed = {"age": numpy.float32(["nan", -999]), SHOP: numpy.array(SHOPS[:1] * 2), "size": numpy.float32([20, 20])}
    blank, marked = onnxruntime.InferenceSession(tmp_path / "model.onnx").run(None, feed)[0]
    assert blank == marked
