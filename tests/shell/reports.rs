//! What every report has in common.

use std::collections::HashSet;

use crate::support::Home;

#[test]
fn a_report_opens_with_a_sentence_and_a_picture_and_names_each_column_once() {
    let home = Home::new();
    let series: String = (0..40).map(|step| format!("{}\n", 10 + step % 4)).collect();
    home.write("sales.csv", format!("units\n{series}"));
    for command in [
        "train example:circle --method default -o model.json",
        "evaluate model.json example:circle",
        "explain model.json",
        "sweep example:circle --epochs 2 --seeds 2",
        "plan example:proposals",
        "forecast sales.csv --backtest 2",
        "solve example:maze",
    ] {
        home.run(&format!("{command} --report report.html"));
        let report = home.read("report.html");
        let opening = report.split_once("</h1>").unwrap().1;
        let after_sentence =
            opening.strip_prefix("<p>").expect(command).split_once("</p>").unwrap().1;
        assert!(after_sentence.starts_with("<div class=\"figures\"><svg"), "{command}");
        for header in report.split("<thead>").skip(1).map(|it| it.split_once("</thead>").unwrap().0)
        {
            let names = header.split("</th>").filter_map(|cell| cell.rsplit('>').next());
            let names = Vec::from_iter(names.filter(|name| !name.is_empty()));
            assert_eq!(HashSet::<_>::from_iter(&names).len(), names.len(), "{command}: {names:?}");
        }
    }
}
