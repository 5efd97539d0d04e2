//! Sheets as people send them back, and the decision that is made on a real table.

use serde_json::Value;

use crate::rows;
use crate::support::Home;

const GRANTS: &str = "title = 'Grants'\n\
    [[criteria]]\nname = 'Need'\nlevels = ['low', 'fair', 'high', 'dire, and urgent']\nordered = true\n\
    [[criteria]]\nname = 'Distance'\nlevels = ['2000 m', '500 m', '100 m']\nordered = true\n\
    [[criteria]]\nname = 'Staff'\nlevels = ['1-5', '6-20', '>20']\nordered = true\n\
    [[criteria]]\nname = 'Eligible'\nlevels = ['No', 'Yes']\nordered = true\n";
const IMPORT: &str = "rate d.toml --study s --import in.csv";

fn home(veto: bool) -> Home {
    let home = Home::new();
    home.write("d.toml", format!("{GRANTS}{}", if veto { "veto = ['No']" } else { "" }));
    home
}

/// The plan's cases, each with its number and its levels' indexes.
fn plan(home: &Home) -> Vec<(Vec<String>, Vec<f64>)> {
    let domain = crate::experts::domain(GRANTS);
    let levels = |row: &[String]| {
        domain.criteria().iter().zip(row).map(|(it, cell)| it.level(cell).unwrap() as f64).collect()
    };
    rows(&home.run("plan d.toml")).into_iter().map(|row| (row.clone(), levels(&row[1..]))).collect()
}

/// Imports the plan as an expert rates it, from its case's number and levels. Gives the notices.
fn import(home: &Home, expert: &str, rate: impl Fn(usize, &[f64]) -> f64) -> String {
    let line = |(cells, case): &(Vec<String>, Vec<f64>)| {
        format!("\"{}\",{}\n", cells.join("\",\""), rate(cells[0].parse().unwrap(), case))
    };
    let lines: String = plan(home).iter().rev().map(line).collect();
    home.write("in.csv", format!("case,Need,Distance,Staff,Eligible,rating\n{lines}"));
    home.expect(0, &format!("{IMPORT} --expert {expert}"), "").1
}

fn usual(_: usize, case: &[f64]) -> f64 {
    case[3] * (10.0 + 18.0 * case[0] + 10.0 * case[1] + 5.0 * case[2])
}

fn ratings(home: &Home, expert: &str) -> Vec<Vec<String>> {
    rows(&home.run(&format!("rate s --expert {expert} --format csv")))
}

#[test]
fn a_slip_is_named_by_its_line_and_number_until_a_revised_sheet_replaces_it() {
    let home = home(true);
    let (cells, case) = plan(&home).into_iter().max_by_key(|it| usual(0, &it.1) as usize).unwrap();
    let (number, meant) = (cells[0].parse::<usize>().unwrap(), usual(0, &case));
    let notices = import(&home, "Ann", |at, case| if at == number { 8.0 } else { usual(at, case) });
    let named = format!("in.csv, line {}: Ann's 8 for case {number} may be a slip", 18 - number);
    assert!(notices.contains(&named) && notices.matches("slip").count() == 1, "{notices}");

    let notices = import(&home, "Ann", usual);
    assert!(notices.contains("1 row changed") && !notices.contains("slip"), "{notices}");
    let ratings = ratings(&home, "Ann");
    assert_eq!((ratings.len(), &ratings[16 - number][1..6]), (16, &cells[..]));
    assert_eq!(ratings[16 - number][6], meant.to_string());
    let json: Value =
        serde_json::from_str(&home.run(&format!("{IMPORT} --expert Ann --format json"))).unwrap();
    assert!(json["expected_error"].as_f64().unwrap() < 6.0, "{json}");
}

#[test]
fn one_rating_throughout_and_another_scale_are_named_and_left_out() {
    let home = home(true);
    assert!(!import(&home, "Ann", usual).contains("scale"));
    import(&home, "Bob", |at, case| usual(at, case) + (at % 3) as f64);
    assert!(import(&home, "Cy", |_, _| 50.0).contains("Cy gave one rating throughout"));
    assert!(import(&home, "Di", |at, case| usual(at, case) / 10.0).contains("another scale"));
    let panel = home.run("panel s");
    for words in ["The 2 experts agree closely", "Cy gave one rating", "Di rated only from"] {
        assert!(panel.contains(words) && !panel.contains("Furthest"), "{panel}");
    }
}

#[test]
fn agreement_is_measured_where_no_veto_applies() {
    let home = home(false);
    import(&home, "Ann", |_, case| case[3] * (50.0 + 15.0 * case[0]));
    import(&home, "Bob", |_, case| case[3] * (50.0 + 20.0 * case[1]));
    let open = Vec::from_iter(plan(&home).into_iter().map(|it| it.1).filter(|it| it[3] == 1.0));
    let centred = |at: usize| {
        let mean = crate::experts::mean(open.iter().map(|it| it[at]));
        ndarray::Array1::from_iter(open.iter().map(|it| it[at] - mean))
    };
    let (need, distance) = (centred(0), centred(1));
    let correlation = need.dot(&distance) / (need.dot(&need) * distance.dot(&distance)).sqrt();
    let panel: Value = serde_json::from_str(&home.run("panel s --format json")).unwrap();
    assert!((panel["agreement"].as_f64().unwrap() - correlation).abs() < 1e-9, "{panel}");
}

#[test]
fn a_row_for_each_person_is_read_against_the_plan() {
    let (home, cards) = (home(true), 1..=16);
    let header: String = cards.clone().map(|at| format!(",How about card {at}?")).collect();
    let row = |add: usize| String::from_iter(cards.clone().map(|at| format!(",{}", 3 * at + add)));
    let [first, second, again] = [0, 1, 2].map(row);
    home.write("in.csv", format!(
        "Timestamp,Your name{header}\n2024-03-01 10:00,Ann{first}\n2024-03-01 11:00,Bob{second}\n2024-03-02 09:00,Ann{again}\n"
    ));
    home.run(IMPORT);
    let ann = ratings(&home, "Ann");
    assert!(ann.iter().map(|row| &row[1..6]).eq(plan(&home).iter().map(|it| &it.0[..])));
    assert_eq!((&*ann[4][6], &*ratings(&home, "Bob")[4][6]), ("17", "16"));
    home.write("in.csv", "Name,Card 1,Card 2\nCy,5,6\nDi,7,8\n");
    assert!(home.fails(1, IMPORT).contains("cases 1 to 16"));
}

#[test]
fn all_of_a_sheets_faults_are_listed_at_once() {
    let home = home(true);
    import(&home, "Ann", usual);
    let sheet = "Need,Distance,Staff,Eligible,rating\nlo,500,12,Yes,5\nlow,far,3,Yes,6\nlow,100,3,Yes,700\n";
    home.write("in.csv", sheet);
    let faults = home.fails(1, &format!("{IMPORT} --expert Bob"));
    assert!(["line 2", "line 3", "line 4"].iter().all(|it| faults.contains(it)), "{faults}");
    let faults = home.fails(1, "rate s --expert Ann --format csv --rank in.csv");
    assert!(faults.contains("\"lo\" is not") && faults.contains("\"far\" is not"), "{faults}");
}

#[test]
fn a_real_table_is_ranked_by_its_ids_with_chances_gaps_and_each_experts_ranks() {
    let home = home(true);
    import(&home, "Ann", usual);
    import(&home, "Bob", |_, case| 10.0 + 5.0 * case[0] + 30.0 * case[1]);
    let odd = "Arts,1,high,500,12,Yes\nArts,2,high,,12,Yes\nArts,3,dire,5,900,Y\nArts,4,dire,100,30,No\n\
               Sport,5,low,9000,3,Yes\nSport,6,fair/high,300,3,Yes\n";
    let rest: String = (7..=12).map(|id| format!("Sport,{id},fair,{},3,Yes\n", 150 * id)).collect();
    home.write("real.csv", format!("Field,Bid no,Need,Distance,Staff,Eligible\n{odd}{rest}"));
    let (sheet, notices) =
        home.expect(0, "panel s --rank real.csv --top 2 --format csv --report r.html", "");
    for words in [
        "Line 3: Distance is not given",
        "Lines 4 and 6: Distance is beyond",
        "\"Y\" is taken as \"Yes\"",
        "Line 7: \"fair/high\"",
    ] {
        assert!(notices.contains(words), "{notices}");
    }
    assert!(
        sheet
            .lines()
            .next()
            .unwrap()
            .ends_with("Eligible,p_top,rating_note,rank_Ann,rank_Bob,Field,Bid no")
    );
    let ranking = rows(&sheet);
    let of = |id: &str, column: usize| {
        ranking.iter().find(|row| row[1] == id).unwrap()[column].parse::<f64>().unwrap()
    };
    assert!(of("2", 4) - of("2", 3) > of("1", 4) - of("1", 3));
    assert_eq!(
        [of("3", 0), of("3", 9), of("3", 11), of("4", 2), of("4", 9)],
        [1.0, 1.0, 1.0, 0.0, 0.0]
    );
    assert!(((1..=12).map(|id| of(&id.to_string(), 9)).sum::<f64>() - 2.0).abs() < 1e-5);
    let report = home.read("r.html");
    assert!(
        report.split("<h2>").next().unwrap().contains("The top 2 of 12 are 3 and "),
        "{report}"
    );
    assert!(report.contains("The least change of weights") && !report.contains("held-out"));
    home.fails(2, "panel s --top 2");
}

#[test]
fn a_second_questionnaire_has_the_questioned_ratings_and_new_cases() {
    let home = home(true);
    let said = home.expect(0, "plan d.toml --questionnaire q.html", "").1;
    assert!(said.contains("has 16 new cases."), "{said}");
    import(
        &home,
        "Ann",
        |at, case| if at == 3 { (usual(at, case) + 50.0) % 100.0 } else { usual(at, case) },
    );
    let said = home.expect(0, "rate s --expert Ann --questionnaire q.html", "").1;
    assert!(said.contains("10 new cases, and 1 rating to look at again"), "{said}");

    let kept = &ratings(&home, "Ann")[13][1..7];
    home.write(
        "in.csv",
        format!(
            "case,Need,Distance,Staff,Eligible,rating,remark,questioned\n\"{}\",I mean it,yes\n",
            kept.join("\",\"")
        ),
    );
    assert!(!home.expect(0, &format!("{IMPORT} --expert Ann"), "").1.contains("case 3 may"));
    assert_eq!(ratings(&home, "Ann")[13][8], "kept: I mean it");
}
