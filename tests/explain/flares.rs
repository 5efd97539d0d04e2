//! `tacit flares`.

use crate::support::{Home, fixture};
use crate::{csv, numbers, words};

/// A report with a region of each of these classes.
pub fn report(day: &str, classes: &[&str]) -> String {
    let row = |(class, number)| format!("{number:04} N10W10   100  0100 {class}  05   05 Beta\n");
    let rows = if classes.is_empty() {
        "None\n".into()
    } else {
        classes.iter().zip(1..).map(row).collect::<String>()
    };
    format!(
        ":Issued: {day} 0030 UTC\nI.  Regions with Sunspots.\n{rows}IA. H-alpha Plages without Spots.\n"
    )
}

#[test]
fn each_region_and_the_disk_get_chances_and_a_spotless_day_gets_none() {
    let home = Home::new();
    home.write("quiet.txt", report("2024 Mar 15", &[]));
    let arguments = format!("flares {} quiet.txt", fixture("regions.txt"));
    let rows = csv(&home, &arguments);
    assert!(
        rows.columns()
            .map(|column| column.name())
            .eq(["date", "region", "mcintosh", "C", "M", "X"])
    );
    assert_eq!(
        words(&rows, "region"),
        ["13601", "13602", "13604", "13605", "13606", "disk", "disk"]
    );
    assert_eq!(words(&rows, "mcintosh")[..2], ["Ekc", "Dai"]);
    assert_eq!(words(&rows, "date")[5..], ["2024-03-14", "2024-03-15"]);
    for chances in ["C", "M", "X"].map(|class| numbers(&rows, class)) {
        let quiet: f64 = chances[..5].iter().map(|chance| 1.0 - chance).product();
        assert!((chances[5] - (1.0 - quiet)).abs() < 1e-12 && chances[6] == 0.0);
        assert!(chances[0] > chances[1] && chances[1] > chances[3] && chances[3] > 0.0);
    }

    let (text, notices) =
        home.expect(0, &format!("{arguments} --format text --report sun.html"), "");
    assert!(
        text.contains("The likeliest source is 13601 (Ekc)")
            && text.contains("No region has sunspots")
    );
    assert!(notices.contains("line 14: region 13606 is forecast without its number of spots"));
    assert!(home.read("sun.html").contains("Region 13601 (Ekc) on 2024-03-14"));
}

#[test]
fn class_a_never_scores_above_class_b() {
    let home = Home::new();
    home.write("day.txt", report("2024 Mar 15", &["Axx", "Bxo", "Bxi", "Bxx"]));
    home.write("1978.csv", include_str!("../../assets/flares-1978.csv"));
    home.run("train 1978.csv --target C,M,X --task event --inputs zurich,spot_size,distribution -o own.json");
    for options in ["", "--seed 7", "--method paper", "--model own.json"] {
        let rows = csv(&home, &format!("flares day.txt {options}"));
        for chances in ["C", "M", "X"].map(|class| numbers(&rows, class)) {
            assert!(chances[1..4].iter().all(|&b| chances[0] <= b), "{options}: {chances:?}");
        }
    }
}

#[test]
fn a_model_gets_the_reports_columns_or_is_refused_with_the_mend() {
    let home = Home::new();
    let row = |n: i32| {
        let (area, longitude, kind) = (
            n * 7 % 100 * 10,
            n * 11 % 180 - 90,
            ["alpha", "beta", "beta-gamma-delta"][n as usize % 3],
        );
        format!("{area},{longitude},{kind},{},{}\n", n % 2, u8::from(area > 150 && longitude > 0))
    };
    home.write(
        "past.csv",
        format!(
            "area,longitude,magnetic_type,previous_C,M\n{}",
            (0..200).map(row).collect::<String>()
        ),
    );
    let forecast = format!("flares {} --model m.json", fixture("regions.txt"));

    home.run("train past.csv --target M -o m.json");
    assert!(home.fails(1, &forecast).contains("--ignore previous_C"));
    home.run("train past.csv --target longitude --ignore previous_C,M -o m.json");
    assert!(home.fails(1, &forecast).contains("the events C, M and X"));

    home.run("train past.csv --target M --ignore previous_C -o m.json");
    home.write("same.csv", "area,longitude,magnetic_type\n920,35,beta-gamma-delta\n210,8,beta\n60,93,alpha\n10,-27,beta\n10,-58,alpha\n");
    let (rows, expected) =
        (csv(&home, &forecast), numbers(&csv(&home, "predict m.json same.csv"), "M_pred"));
    assert!(numbers(&rows, "M").iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5));
    assert!(words(&rows, "C").iter().all(|cell| cell.is_empty()));
}
