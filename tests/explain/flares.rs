//! `tacit flares`.

use crate::support::{Home, Screen, fixture};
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
        assert!((chances[5] - (1.0 - quiet)).abs() < 1e-5 && chances[6] == 0.0);
        assert!(chances[0] > chances[1] && chances[1] > chances[3] && chances[3] > 0.0);
    }

    let (text, notices) =
        home.expect(0, &format!("{arguments} --format text --report sun.html"), "");
    assert!(
        text.contains("The likeliest source is 13601 (Ekc)")
            && text.contains("there is none to forecast")
    );
    assert!(!home.run("flares quiet.txt --format text --report quiet.html").contains('%'));
    assert!(!home.read("quiet.html").contains(">0%") && !home.read("quiet.html").contains(" 0%<"));
    assert!(notices.contains("line 14: region 13606 is forecast without its number of spots"));
    assert!(home.read("sun.html").contains("Region 13601 (Ekc) on 2024-03-14"));
}

#[test]
fn a_model_that_never_saw_class_a_puts_it_under_class_b() {
    let home = Home::new();
    home.write("day.txt", report("2024 Mar 15", &["Axx", "Bxo", "Bxi", "Bxx"]));
    home.write("1978.csv", include_str!("../../assets/flares-1978.csv"));
    home.run("train 1978.csv --target C,M,X --task event --inputs zurich,spot_size,distribution -o own.json");
    for options in ["--method paper", "--method paper --seed 7", "--model own.json"] {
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
    assert!(home.fails(1, &forecast).contains("pass --flares"));
    home.write("odd.csv", home.read("past.csv").replace("previous_C", "flux"));
    home.run("train odd.csv --target M -o m.json");
    assert!(home.fails(1, &forecast).contains("--ignore flux"));
    home.run("train past.csv --target longitude --ignore previous_C,M -o m.json");
    assert!(home.fails(1, &forecast).contains("the events C, M and X"));

    home.run("train past.csv --target M --ignore previous_C -o m.json");
    home.write("same.csv", "area,longitude,magnetic_type\n920,35,beta-gamma-delta\n210,8,beta\n60,93,alpha\n10,-27,beta\n10,-58,alpha\n");
    let (rows, expected) =
        (csv(&home, &forecast), numbers(&csv(&home, "predict m.json same.csv"), "M_pred"));
    assert!(numbers(&rows, "M").iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5));
    assert!(words(&rows, "C").iter().all(|cell| cell.is_empty()));
}

/// Region 13601 on four days of March 2024. It grows, and 13602 joins it on the third.
fn four_days() -> Home {
    let home = Home::new();
    let day = |(day, area): (u8, u32)| {
        let second = if day > 12 { "3602 S10E20 100 0030 Bxo 03 04 Beta\n" } else { "" };
        let rows = format!("3601 N10W10 100 {area:04} Dkc 09 {} Beta-Gamma\n{second}", area / 20);
        format!(":Issued: 2024 Mar {day}\nI. Regions with Sunspots.\n{rows}IA.\n")
    };
    for (date, area) in [(11, 100), (12, 200), (13, 400), (14, 600)] {
        home.write(&format!("{date}.txt"), day((date, area)));
    }
    let flares = "time,region,class\n2024-03-01 05:00,3590,B2.0\n2024-03-11 23:59,3601,C1.1\n\
        2024-03-12 00:00,3601,C2.0\n2024-03-12 09:00,,M1.0\n2024-03-13 04:00,3601,M2.3\n\
        2024-03-13 05:00,13601,C9.9\n2024-03-13 06:00,3601,C3.0\n";
    home.write("so-far.csv", flares);
    home.write(
        "all.csv",
        format!("{flares}2024-03-14 12:00,3602,X1.0\n2024-03-15 01:00,3601,B1.0\n"),
    );
    home
}

const DAYS: &str = "flares 14.txt 11.txt 12.txt 13.txt";

#[test]
fn growth_and_recent_flares_raise_a_forecast_and_later_ones_leave_it_alone() {
    let home = four_days();
    let first = |arguments: &str| numbers(&csv(&home, arguments), "C")[0];
    let (alone, with_flares) = (first("flares 14.txt"), first("flares 14.txt --flares so-far.csv"));
    assert!(first(DAYS) > alone && with_flares > alone);
    assert_eq!(first("flares 14.txt --flares all.csv"), with_flares);
    assert_eq!(first("flares 13.txt 14.txt"), first("flares 13.txt"));
}

#[test]
fn a_flare_timed_in_another_zone_counts_on_its_day_in_ut() {
    let home = four_days();
    let with = |times: [&str; 3]| {
        let rows = times.map(|time| format!("{time},3601,X2.3\n")).concat();
        home.write("zone.csv", format!("time,region,class\n{rows}"));
        csv(&home, "flares 14.txt --flares zone.csv")
    };
    let local =
        with(["2024-03-01T08:00-05:00", "2024-03-13T21:00-05:00", "2024-03-15T08:00-05:00"]);
    assert_eq!(numbers(&local, "X_observed")[0], 1.0);
    let universal = with(["2024-03-01 13:00", "2024-03-14 02:00", "2024-03-15 13:00"]);
    assert_eq!(numbers(&local, "M"), numbers(&universal, "M"));

    home.write("zone.csv", "time,region,class\nat dawn,3601,X2.3\n");
    assert!(home.fails(1, "flares 14.txt --flares zone.csv").contains("begins with \"at dawn\""));
}

#[test]
fn a_table_that_is_out_of_date_is_not_taken_for_a_quiet_sun() {
    let home = four_days();
    home.write("old.csv", "time,region,class\n2024-03-11 10:00,3601,M1.0\n");
    let first = |arguments| numbers(&csv(&home, arguments), "M")[0];
    assert_eq!(first("flares 14.txt --flares old.csv"), first("flares 14.txt"));
    assert!(home.expect(0, "flares 14.txt --flares old.csv", "").1.contains("are not used"));
    assert!(
        home.fails(1, "flares 14.txt --flares old.csv --verify")
            .contains("no report with a region")
    );
    assert!(home.fails(2, "flares 14.txt --verify").contains("needs --flares"));
}

#[test]
fn training_rows_hold_what_was_known_before_each_day_and_what_followed() {
    let home = four_days();
    home.run(&format!("{DAYS} --flares so-far.csv --training-rows rows.csv"));
    // The table's last day may be incomplete, and so has no rows.
    assert_eq!(
        home.read("rows.csv"),
        "date,region,zurich,spot_size,distribution,magnetic_type,area,extent,spots,longitude,latitude,\
         area_change,spots_change,previous_C,previous_M,previous_X,week_C,week_M,week_X,C,M,X\n\
         2024-03-11,13601,D,K,C,beta-gamma,100,9,5,10,10,,,0,0,0,0,0,0,1,0,0\n\
         2024-03-12,13601,D,K,C,beta-gamma,200,9,10,10,10,100,5,1,0,0,1,0,0,1,0,0\n"
    );
    home.run(&format!("{DAYS} --flares all.csv --training-rows rows.csv"));
    assert!(home.read("rows.csv").contains(",200,10,2,1,0,4,1,0,0,0,0\n2024-03-14,13602"));
    assert!(home.read("rows.csv").contains("beta,30,3,4,-20,-10,30,4,0,"));
}

#[test]
fn scores_match_a_hand_calculation() {
    let home = four_days();
    let rows = csv(&home, &format!("{DAYS} --flares all.csv"));
    let scores = csv(&home, &format!("{DAYS} --flares all.csv --verify"));
    // In M flares, one region day of six flared, and persistence missed it and the day after. The
    // disk flared on the 12th too, in no region.
    for (row, is_disk, climatology, persistence) in
        [(1, false, 5.0 / 36.0, 2.0 / 6.0), (4, true, 0.25, 0.5)]
    {
        let errors = (numbers(&rows, "M").into_iter().zip(numbers(&rows, "M_observed")))
            .zip(words(&rows, "region"))
            .filter(|(_, region)| (*region == "disk") == is_disk)
            .map(|((forecast, flares), _)| (forecast - flares.min(1.0)).powi(2));
        let errors = Vec::from_iter(errors);
        let brier = errors.iter().sum::<f64>() / errors.len() as f64;
        for (column, reference) in
            [("skill_climatology", climatology), ("skill_persistence", persistence)]
        {
            assert!(
                (numbers(&scores, column)[row] - (1.0 - brier / reference)).abs() < 1e-4,
                "{column}"
            );
        }
    }
    let [report, flares] = ["12.txt", "all.csv"].map(|name| home.path(name).display().to_string());
    let mut screen = Screen::open(&home, &format!("flares {report} --flares {flares} --open"));
    screen
        .shows("The day before: 1 C")
        .press("v v")
        .shows("too few regions flared")
        .draws_at_any_size();
}

#[test]
fn a_rule_on_the_swapped_column_of_1978_says_so() {
    let home = Home::new();
    home.run("train example:flares --method default --inputs historically_complex -o m.json");
    assert!(home.run("explain m.json --show rules").contains("looks swapped at its source"));
}
