//! Headers, preambles, totals and quotes, as other programs write them.

use super::*;

fn try_read(text: &str) -> Result<Table, Error> {
    Table::read(&Source::new("t.csv", text.as_bytes().to_vec()), &ReadOptions::default())
}

/// The names, and then each row.
fn outline(text: &str) -> String {
    let table = try_read(text).unwrap();
    let names = Vec::from_iter(table.columns().map(Column::name)).join(",");
    let row = |row| Vec::from_iter(table.columns().map(|column| column.cell(row))).join(",");
    (0..table.rows()).map(row).fold(names, |text, row| format!("{text}\n{row}"))
}

const CLEAN: &str = "kind,size,price\nred oak,3,31\nelm,4,41\nelm,5,56\nred oak,8,81";

#[test]
fn exports_of_other_programs_give_the_clean_table() {
    let under_header = |rows: &str| CLEAN.replacen('\n', &format!("\n{rows}\n"), 1);
    let long = (0..40).map(|at| format!("Remark {at} on the data\n")).collect::<String>();
    for text in [
        &format!("{}{CLEAN}", "# it's a \"note, with, commas\n".repeat(500)),
        &format!("# a, b, c\n{CLEAN}"),
        &format!("Made,by,us\nOn,a,Monday\n\n{CLEAN}\n\nSource,the,till,itself\n"),
        &format!("```csv\n{CLEAN}\n```\n"),
        &format!("Tree,Tree,Sale\n{CLEAN}"),
        &format!("Tree,,Sale\n{CLEAN}"),
        &under_header("What kind?,How big?,How much?\n\"{\"\"Id\"\":1}\",{Id:2},{Id:3}"),
        &under_header(",m,"),
        "kind     size  price\n-------- ----- -----\nred oak      3    31\nelm          4    41\n\
         elm          5    56\nred oak      8    81\n\n(4 rows affected)\n\nCompletion time: today\n",
        &format!("{}\n(4 rows)\n", CLEAN.replace(',', " | ").replacen('\n', "\n---+---+---\n", 1)),
    ] {
        assert_eq!(outline(text), CLEAN, "{text}");
    }
    let more = format!("{CLEAN}{}", "\nelm,5,56".repeat(30));
    assert_eq!(outline(&format!("{long}{more}")), more);
}

#[test]
fn r_names_its_rows_and_numpy_comments_its_header() {
    let text = "\"size\" \"kind\"\n\"1\" 3.1 \"red oak\"\n\"2\" 4 \"elm\"\n\"3\" 5 \"elm\"\n";
    assert_eq!(outline(text), "c1,size,kind\n1,3.1,red oak\n2,4,elm\n3,5,elm");
    assert_eq!(
        outline("mpg\tcyl\nMazda\t21\t6\nFiat\t32\t4\n"),
        "c1,mpg,cyl\nMazda,21,6\nFiat,32,4"
    );
    assert_eq!(outline("# made\n# x y\n1 2\n3 5\n"), "x,y\n1,2\n3,5");
}

#[test]
fn a_pivots_headings_become_one_row_of_names() {
    let rows = "2024-01-01,1,5,3,8\n2024-02-01,2,6,4,9\n2024-03-01,2,7,4,9";
    for (headings, names) in [
        (",sales,sales,sales,sales\nshop,A,B,C,D\ndate,,,,", "date,A,B,C,D"),
        (",sales,,,\nshop,A,B,C,D\ndate,,,,", "date,A,B,C,D"),
        (",sold,sold,cost,cost\nshop,A,B,A,B\ndate,,,,", "date,sold A,sold B,cost A,cost B"),
        (",sold,,cost,\ndate,A,B,A,B", "date,sold A,sold B,cost A,cost B"),
        ("date,sold,sold,cost,cost\ndate,1,2,1,2", "date,sold 1,sold 2,cost 1,cost 2"),
    ] {
        assert_eq!(outline(&format!("{headings}\n{rows}")), format!("{names}\n{rows}"));
    }
}

#[test]
fn a_total_is_dropped_only_if_it_is_one() {
    let firms = "firm,2022,2023,2024\nBP,10,11,12\nShell,20,21,22";
    assert_eq!(outline(&format!("{firms}\nTotal,30,32,34")), firms);
    assert_eq!(outline(&format!("{firms}\nTotal,15,16,17")), format!("{firms}\nTotal,15,16,17"));
    let operations = "op,n\nTotal hip,2\nOther,1\nTotal knee,1\nOther,2\nTotal hip,2";
    assert_eq!(outline(operations), operations);
    let grouped =
        "area,shop,n\nN,a,1\nN,b,2\nN Total,,3\nS,c,4\nS,d,5\nS Total,,9\nGrand Total,,12";
    assert_eq!(outline(grouped), "area,shop,n\nN,a,1\nN,b,2\nS,c,4\nS,d,5");
}

#[test]
fn a_blank_line_in_one_column_is_a_gap_unless_every_line_has_one() {
    assert_eq!(outline("y\n1\n2\n\n4\n5\n\n\n"), "y\n1\n2\n\n4\n5");
    assert_eq!(outline("y\n\n1\n\n2\n\n4\n\n5\n"), "y\n1\n2\n4\n5");
}

#[test]
fn a_quote_that_swallows_rows_is_named_but_prose_may_span_lines() {
    let text = "item,size\npipe,1\n\"big,2\npipe,3\npipe 12\",4\npipe,5\n";
    let fault = try_read(text).unwrap_err().first().clone();
    assert!(fault.line == Some(3) && fault.message.contains("quote"));
    assert_eq!(
        try_read("n,note\n1,\"Dear Jo,\nthanks, and\nregards, Al\"\n2,no\n").unwrap().rows(),
        2
    );
}

#[test]
fn scattered_gaps_are_not_taken_for_merged_cells() {
    for first in ["3.5||||2.5||7.5|", "web||web||shop|||", "|a||b||c||"] {
        let rows = first.split('|').zip(10..).map(|(cell, y)| format!("\n{cell},{y}"));
        let text = format!("x,y{}", rows.collect::<String>());
        assert_eq!(outline(&text), text);
    }
}

#[test]
fn every_faulty_row_is_listed() {
    let error = try_read("a,b\n1,2\n3,4,5\n6,7\n8,9\n1,2,3\n4,5\n").unwrap_err();
    assert!(error.faults().iter().map(|fault| fault.line).eq([Some(3), Some(6)]));
}

#[test]
fn the_locale_hints_at_the_encoding_and_an_option_settles_it() {
    let source = Source::new("t", b"price\n\xa3706.50\n\xa3478.50\n".as_slice());
    let first = |source: &Source, encoding: Option<&str>| {
        let options = ReadOptions { encoding: encoding.map(String::from), ..Default::default() };
        Table::read(source, &options).map(|table| table.cells[0].get(0).to_owned())
    };
    assert_eq!(first(&source, None).unwrap(), "£706.50");
    assert_eq!(first(&source.clone().in_locale("pl_PL.UTF-8"), None).unwrap(), "Ł706.50");
    assert_eq!(first(&source, Some("latin2")).unwrap(), "Ł706.50");
    let notices = Table::read(&source, &ReadOptions::default()).unwrap().notices().to_vec();
    assert!(notices[0].message.contains("windows-1252, as in \"£706\""));
    assert!(first(&source, Some("klingon")).is_err());
}
